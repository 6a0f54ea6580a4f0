import re

import pytest
from click.testing import CliRunner

from theorems.cli import main
from theorems.contracts import CONTRACTS


def test_the_list_has_all_fifteen():
    output = CliRunner().invoke(main, ["contracts"]).output
    assert re.findall(r"^  (\S+)", output, re.M) == list(CONTRACTS)


@pytest.mark.parametrize("contract", CONTRACTS.values(), ids=CONTRACTS)
def test_a_contract_shows_its_arguments_quantities_laws_and_variants(contract):
    output = CliRunner().invoke(main, ["contracts", contract.name]).output
    names = [
        *(argument.name for form in contract.forms for argument in form.arguments),
        *contract.quantities,
        *(law.id for law in contract.laws),
        *(name for choice in contract.variants for name in choice),
    ]
    assert [name for name in names if name not in output] == []


def test_an_unknown_contract_is_wrong_usage():
    result = CliRunner().invoke(main, ["contracts", "kfold"])
    assert result.exit_code == 2
    assert "Did you mean 'k-fold'" in result.output

"""What a user may say about how an implementation is to be checked."""

import ast
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

from theorems.conformance import variants
from theorems.contracts.model import Case, Contract, Law, Role, fixed
from theorems.outcome import UsageError, unknown_name

Names = str | Sequence[str] | None


def listed(names: Names) -> tuple[str, ...]:
    """Names from a list, or from text with commas between them."""
    text = names if isinstance(names, str) else ",".join(names or ())
    return tuple(name.strip() for name in text.split(",") if name.strip())


def _literal(text: str) -> Any:
    """A shell takes the quotes off a word, so what is no literal is text."""
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text


@dataclass(frozen=True)
class Options:
    returns: tuple[str, ...] = ()
    variants: tuple[str, ...] = ()
    strict: bool = False
    seed: int = 0
    replay: tuple[str, Case] | None = None
    arguments: tuple[str, ...] = ()  # each NAME=VALUE, with a literal or @role
    waived: tuple[str, ...] = ()  # laws, by their id or its last part
    method: str | None = None  # of a class, that gives the answer

    @classmethod
    def of_keywords(
        cls, returns: Names, variant: Names, arguments: str | Sequence[str], **others: Any
    ) -> Self:
        """From the keywords of `theorems.check`."""
        given = (arguments,) if isinstance(arguments, str) else tuple(arguments)
        return cls(listed(returns), listed(variant), arguments=given, **others)

    def pins(self, contract: Contract) -> dict[str, Role]:
        """The roles that `arguments` gives, by parameter."""
        roles = contract.roles | {r.label: r for r in contract.roles.values() if r.label}
        found: dict[str, Role] = {}
        for text in self.arguments:
            name, sign, value = (part.strip() for part in text.partition("="))
            if not (name.isidentifier() and sign and value):
                raise UsageError(f"--arg takes NAME=VALUE or NAME=@ROLE, got {text!r}")
            if name in found:
                raise UsageError(f"--arg names {name} twice")
            if not value.startswith("@"):
                found[name] = fixed(_literal(value))
            elif value[1:] not in roles:
                unknown = unknown_name("role", value[1:], roles)
                raise UsageError(f"{unknown} {contract.name} has {', '.join(sorted(roles))}.")
            else:
                found[name] = roles[value[1:]]
        return found

    def built_in(self, contract: Contract, parameters: Sequence[str]) -> dict[str, Any]:
        """What `arguments` says of roles that have no parameter, as `statistic=median` does."""
        found = {n: role.fallback for n, role in self.pins(contract).items() if n not in parameters}
        for name, value in found.items():
            if name not in contract.built_in:
                raise unknown_name("parameter", name, parameters)
            known = [*contract.built_in[name], *contract.roles[name].doubtful]
            is_share = isinstance(value, float) and isinstance(known[0], float) and 0 < value < 1
            if value not in known and not is_share:
                raise UsageError(f"a built-in {name} is one such as {', '.join(map(str, known))}")
        return found

    def only_warns(self, law: Law) -> bool:
        return law.kind == "robustness" and not self.strict

    def waivers(self, contract: Contract) -> tuple[str, ...]:
        """A routine may meet several contracts, so the laws of others are no error."""
        return tuple(law.id for law in contract.laws if {law.id, law.name} & set(self.waived))

    def validate(self, contract: Contract) -> None:
        for name in self.returns:
            if name != "_" and name not in contract.quantities:
                known = ", ".join(contract.quantities)
                raise UsageError(
                    f"{unknown_name('quantity', name, contract.quantities)} It has {known}."
                )
            if name != "_" and self.returns.count(name) > 1:
                raise UsageError(f"--returns names {name} twice")
        if self.returns and set(self.returns) == {"_"}:
            raise UsageError("--returns skips every value, which leaves nothing to check")
        variants.pinned(contract, self.variants)
        self.pins(contract)
        ids = [law.id for law in contract.laws]
        if self.replay and self.replay[0] not in ids:
            raise unknown_name("law", self.replay[0], ids)

    def keywords(self, strict: bool) -> dict[str, Any]:
        """What a pasted test must pass to `theorems.check` to read the code in the same way."""
        given = {
            "returns": ",".join(self.returns),
            "variant": ",".join(self.variants),
            "arguments": list(self.arguments),
            "method": self.method,
            "strict": strict,
            "seed": self.seed,
        }
        return {name: value for name, value in given.items() if value}

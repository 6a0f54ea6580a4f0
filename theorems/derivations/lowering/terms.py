"""Names, lets, sums and functions to the kernel's terms, with nothing captured by accident."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from difflib import get_close_matches
from functools import reduce

from theorems.derivations.limits import NotUnderstood
from theorems.derivations.lowering import open_sums
from theorems.derivations.lowering.meter import Meter, check_exponent, exact_value
from theorems.derivations.lowering.scope import Key, Misshapen, Scope, Typing, wrong_count
from theorems.derivations.lowering.tensors import (
    COLUMN,
    ROW,
    Algebra,
    Mismatch,
    Tensor,
    bound,
    is_fixed,
)
from theorems.derivations.parsing.tree import (
    Caveat,
    CaveatKind,
    Declaration,
    Declared,
    Expression,
    numeral,
    quoted,
)
from theorems.expressions import functions
from theorems.expressions.encodings import at_entry
from theorems.expressions.printing import text
from theorems.kernel.conditions import conditions
from theorems.kernel.propositions import Proposition, equal
from theorems.kernel.terms import (
    SIGNATURES,
    Apply,
    Array,
    Element,
    Number,
    Product,
    Sum,
    Symbol,
    Term,
    apply,
    lift,
)

SPELLINGS = functions.SPELLINGS | {"Rational": "div"}
_BINDERS: dict[str, type[Sum | Product]] = {
    **dict.fromkeys(("Sum", "sum", "Sigma"), Sum),
    "Product": Product,
}


class TermLowering(Algebra):
    """In a `document` a let stands for its text, so it sees the index of a sum around its use."""

    def __init__(self, declared: Declared, typing: Typing, *, document: bool) -> None:
        super().__init__()
        self.declared, self.typing, self.document = declared, typing, document
        self.implied: dict[Proposition, None] = {}  # by the notation, such as that a size is >= 1
        self.consequences: dict[Proposition, None] = {}  # of those, for the prover alone
        self.caveats: dict[Caveat, None] = {}
        self.positions: list[Term] = []  # every index and limit
        self.uses: dict[Key, set[tuple[Term, ...]]] = {}  # of each name, the outcomes around it
        self.written_out: dict[str, Term] = {}  # the lets
        self.uncaptured: dict[tuple[str, str], None] = {}  # a let, and an index it does not take
        self.meter = Meter()
        self._lengths: dict[Term, Term] = {}  # by the index of each sum that starts at 1
        self._labels: dict[str, dict[object, str]] = {}

    def value(self, expression: Expression, scope: Scope) -> Tensor:
        self.meter.count(scope)
        try:
            found = self._value(expression, replace(scope, depth=scope.depth + 1))
        except Mismatch as error:
            raise Misshapen(expression.line, f"in {quoted(expression)}, {error}") from None
        self.meter.checked(found.entry, scope)
        return found

    def number(self, expression: Expression, scope: Scope) -> Term:
        if (found := self.value(expression, scope)).rank:
            raise Misshapen(expression.line, f"{quoted(expression)} is {found.noun}, not a number")
        return found.entry

    def position(self, expression: Expression, scope: Scope) -> Term:
        """An index or a limit. It is an integer, though the names in it need not be."""
        self.positions.append(term := self.number(expression, scope))
        if term.is_integer:
            return term
        parts = term.args if isinstance(term, Apply) and term.function == "add" else (term,)
        rest = _joined("add", [part for part in parts if not part.is_integer])
        if all(v.integer for v in rest.free) or not is_fixed(rest):
            marked = _with_whole_powers(term)
            return marked if marked.is_integer else apply("whole", term)
        stand_in = Symbol(f"({text(rest).replace(' ', '')})", integer=True)
        self.implied[equal(rest, stand_in)] = None
        return _joined("add", [stand_in, *(part for part in parts if part.is_integer)])

    def caveat(self, kind: CaveatKind, words: str) -> None:
        self.caveats[Caveat(kind, words)] = None

    def _value(self, expression: Expression, scope: Scope) -> Tensor:
        name, parts = expression.text, expression.parts
        match expression.kind:
            case "number":
                return Tensor(Number(exact_value(expression)))
            case "tuple" | "relation":
                problem = "a list in brackets belongs only in Sum(..., (i, 1, n))"
                listed = expression.kind == "tuple"
                raise NotUnderstood(expression.line, problem if listed else "an event is no number")
            case "minus":
                return self.value(parts[0], scope).map(lambda entry: -entry)
            case "sum":
                values = [self.value(part, scope) for part in parts]
                signed = zip("+" + name, values, strict=True)
                entries = tuple(v.entry if sign == "+" else -v.entry for sign, v in signed)
                return replace(self.alike(*values), entry=Apply("add", entries))
            case "product":
                return self._product(expression, scope)
            case "power":
                return self.power(expression, scope)
            case "call" if name not in scope.names and name not in self.declared.defined:
                return self.call(expression, scope)
        return self.named(expression, scope)

    def _product(self, expression: Expression, scope: Scope) -> Tensor:
        factors = [self.value(expression.parts[0], scope)]
        for operator, part in zip(expression.text, expression.parts[1:], strict=True):
            if operator == "*":
                factors.append(self.value(part, scope))
            else:
                above = self._multiplied(factors, scope)
                quotient = self.meter.checked(above.entry / self.number(part, scope), scope)
                factors = [replace(above, entry=quotient)]
        return self._multiplied(factors, scope)

    def _multiplied(self, factors: Sequence[Tensor], scope: Scope) -> Tensor:
        if not any(each.rank for each in factors):
            return Tensor(_joined("mul", [each.entry for each in factors]))
        # In X w^T w, the last two make a number before they meet the first.
        stack: list[Tensor] = []
        for each in factors:
            while stack and not (stack[-1].noun == each.noun == "a vector"):
                if stack[-1].columns is not None and each.noun == "a row":
                    break
                each = self.times(stack.pop(), each)
                self.meter.checked(each.entry, scope)
            stack.append(each)
        return reduce(self.times, stack)

    def power(self, expression: Expression, scope: Scope) -> Tensor:
        base, exponent = expression.parts
        let = self.declared.lets.get((base.text, len(base.parts)))
        if let and let.parts[0].kind == "power" and exponent in (numeral(2), numeral(4)):
            square = self._let(let, base, scope)
            return square if exponent == numeral(2) else square.map(lambda entry: entry**2)
        return self.raised(self.value(base, scope), expression, scope)

    def raised(self, base: Tensor, expression: Expression, scope: Scope) -> Tensor:
        exponent = self.number(expression.parts[1], scope)
        check_exponent(exponent, expression.line)
        return Tensor(base.entry**exponent)

    # Names

    def named(self, use: Expression, scope: Scope) -> Tensor:
        name, count = use.text, len(use.parts)
        if name in scope.names and (not count or scope.names[name].rank):
            return self.picked(scope.names[name], use.parts, scope)
        if name in scope.names and not self.document:
            problem = f"{name} is an index or a parameter here, so it is a number"
            raise NotUnderstood(use.line, problem)
        given = scope.names[name].entry if name in scope.names.keys() - scope.indices else None
        namesake = isinstance(given, Symbol) and given.name.split(".")[0] == name
        if use.kind == "element" and given and not namesake:
            raise Mismatch(f"the argument {name} is a number, so it has no entries")
        if let := self.declared.lets.get((name, count)):
            found = self._let(let, use, scope)
            root = let.parts[0].kind == "power"
            return found.map(lambda entry: apply("sqrt", entry)) if root else found
        if name in self.declared.defined:
            head = self.declared.let(name).head
            if len(head.parts) < count and use.kind == "element":
                whole = self.named(replace(use, parts=use.parts[: len(head.parts)]), scope)
                if whole.rank:
                    return self.picked(whole, use.parts[len(head.parts) :], scope)
            if self.document and head.kind == "call" and not count:  # J, for J(w)
                return self.named(head, scope)
            if not self.document or use.kind == "call":
                raise wrong_count(use, len(head.parts))
            self.caveat("doubt", f"{quoted(use)} may or may not be the {quoted(head)} above")
        return self.variable(use, scope)

    def picked(self, tensor: Tensor, indices: Sequence[Expression], scope: Scope) -> Tensor:
        if not indices:
            return tensor
        if len(indices) != tensor.rank:
            raise Mismatch(f"{tensor.noun} does not have that many indices")
        upright, position = tensor.upright, [self.position(each, scope) for each in indices]
        for index, size in zip(position, (upright.rows, upright.columns), strict=False):
            self._within(index, size or index)
        return Tensor(upright.at(*position))

    def _within(self, index: Term, size: Term) -> None:
        """An entry that is written exists, and a sum over the entries shows how many there are."""
        if index in self._lengths:
            with suppress(Mismatch):
                self.equate(size, self._lengths[index])
        elif index.is_integer and is_fixed(index):
            self.implied.update(dict.fromkeys(c for c in (index >= 1, index <= size) if c.free))

    def rank(self, key: Key) -> int:
        shape = self.declared.shapes.get(key)
        return (1 if shape.kind == "vector" else 2) if shape else self.typing.ranks.get(key, 0)

    def variable(self, use: Expression, scope: Scope) -> Tensor:
        name, count = use.text, len(use.parts)
        if name == "oo":
            raise NotUnderstood(use.line, "there is no infinity: sum up to a name such as n")
        if name in scope.hidden and not count:
            self.uncaptured[scope.lets[-1], name] = None
        self.uses.setdefault((name, count), set()).add(scope.outcome)
        indices = tuple(self.position(part, scope) for part in use.parts)
        rank = self.rank((name, count))
        if not rank and count and self.rank((name, count - 1)) == 2:
            raise Mismatch("one index on a matrix may pick a row or a column")
        for axes in (1, 2) if not rank else ():  # it may be an entry of a vector or a matrix
            if axes <= count and self.rank(whole := (name, count - axes)) == axes:
                sizes = self._sizes(whole, axes, scope)
                for index, size in zip(indices[-axes:], sizes, strict=True):
                    self._within(index, size)
        position = (*indices, ROW, COLUMN)[: count + rank]
        entry = self.shifted(name, position, self.cell(name, position, scope), scope)
        return Tensor(entry, *self._sizes((name, count), rank, scope))

    def _sizes(self, key: Key, rank: int, scope: Scope) -> list[Term]:
        shape = self.declared.shapes.get(key)
        if shape and len(shape.parts) > 1:
            sizes = [self.position(size, Scope(scope.line)) for size in shape.parts[1:]]
            self.implied.update(dict.fromkeys(size >= 1 for size in sizes if size.free))
            return sizes
        labels = ((), ("length",), ("rows", "columns"))[rank]
        return [self.size(f"{label}({key[0]})") for label in labels]

    def cell(self, name: str, position: tuple[Term, ...], scope: Scope) -> Term:
        integer = name in self.typing.integers
        label = self.label(name, len(position))
        if not position:
            return Symbol(label, integer)
        return Element(Array(label, len(position), integer), position)

    def label(self, name: str, meaning: object) -> str:
        """In a document x and x_i are unrelated, and the kernel wants two names for them."""
        labels = self._labels.setdefault(name, {})
        return labels.setdefault(meaning, f"{name}.{len(labels)}" if labels else name)

    def shifted(self, name: str, position: tuple[Term, ...], term: Term, scope: Scope) -> Term:
        for shift in scope.shifts:
            if shift.name == name and len(shift.position) == len(position):
                term += at_entry(shift.amount, position, shift.position)
        return term

    def _let(self, let: Declaration, use: Expression, scope: Scope) -> Tensor:
        if self.document and use.kind == "element":
            args = [Tensor(self.position(part, scope)) for part in use.parts]
        else:
            args = [self.value(part, scope) for part in use.parts]
        return self.applied(let, args, scope)

    def applied(self, let: Declaration, args: Sequence[Tensor], scope: Scope) -> Tensor:
        name = let.head.text
        if name in scope.lets:
            raise NotUnderstood(let.place.line, f"{name} is defined in terms of itself")
        self.caveats.update(dict.fromkeys(let.caveats))
        names = dict(zip((each.text for each in let.head.parts), args, strict=True))
        inside = replace(scope, names=names, lets=(*scope.lets, name), hidden=scope.indices)
        if self.document:
            inside = replace(inside, names={**scope.names, **names}, hidden=frozenset())
        found = self.value(let.parts[1], inside)
        if not (args or found.rank or let.parts[0].kind == "power"):
            self.written_out[name] = found.entry
        for arg in args:  # an argument must be defined, even if the body has no use for it
            needed = set() if arg.rank else {*conditions(arg.entry)}
            if needed and not needed <= {*conditions(found.entry)}:
                found = replace(found, entry=found.entry + 0 * arg.entry)
        indices = [arg.entry for arg in args] if let.head.kind == "element" else []
        position = (*indices, *(ROW, COLUMN)[: found.rank])
        return replace(found, entry=self.shifted(name, position, found.entry, scope))

    # Calls

    def call(self, call: Expression, scope: Scope) -> Tensor:
        if call.text in self.declared.functions:
            return self.unknown(call, scope)
        if call.text in _BINDERS:
            return self.over_ranges(call, scope, _BINDERS[call.text])
        if call.text in SPELLINGS:
            return self._function(call, scope)
        if call.text == "size" and self.document:
            return Tensor(self.size(open_sums.label(call)))
        if self.document or call.text.rstrip("'") in self.declared.functions:
            return self.unknown(call, scope)
        known = [*_BINDERS, *SPELLINGS, *self.declared.defined]
        nearest = get_close_matches(call.text, known, 1, cutoff=0.7)
        advice = (
            f"did you mean {nearest[0]}?"
            if nearest
            else f"define it with let, declare function {call.text}, or write {call.text}[...] "
            f"for an array or {call.text}*(...) for a product"
        )
        raise NotUnderstood(call.line, f"{call.text} is not a function: {advice}")

    def unknown(self, call: Expression, scope: Scope) -> Tensor:
        raise NotImplementedError

    def over_ranges(self, call: Expression, scope: Scope, kind: type[Sum | Product]) -> Tensor:
        body, *ranges = call.parts
        if not ranges or any(
            each.kind != "tuple" or len(each.parts) != 3 or each.parts[0].kind != "name"
            for each in ranges
        ):
            raise NotUnderstood(call.line, "a sum is written Sum(x[i], (i, 1, n))")
        binders: list[tuple[Symbol, Term, Term]] = []
        for name, *ends in (each.parts for each in reversed(ranges)):
            index = self.placeholder(name.text)
            lower, upper = (self.position(end, scope) for end in ends)
            binders.append((index, lower, upper))
            if lower == lift(1) and is_fixed(upper):
                self._lengths[index] = upper
            scope = scope.binding(name.text, index)
        found = self.value(body, scope)
        if found.rank and kind is Product:
            raise Mismatch("only numbers can be multiplied over a range")
        for index, lower, upper in reversed(binders):
            entry = self.meter.checked(bound(kind, found.entry, index, lower, upper), scope)
            found = replace(found, entry=entry)
        return found

    def _function(self, call: Expression, scope: Scope) -> Tensor:
        function, args = SPELLINGS[call.text], [self.number(part, scope) for part in call.parts]
        if function in ("min", "max") and len(args) > 1:
            return Tensor(
                reduce(lambda a, b: self.meter.checked(apply(function, a, b), scope), args)
            )
        if function == "log" and len(args) == 2:
            return Tensor(apply("log", args[0]) / apply("log", args[1]))
        if function == "log" and scope.shifts and isinstance(whole := args[0], Product):
            self.caveat("domain", "a logarithm of a product is differentiated factor by factor")
            return Tensor(Sum(apply("log", whole.body), whole.index, whole.lower, whole.upper))
        sorts = SIGNATURES[function]
        if len(args) != len(sorts):
            raise wrong_count(call, len(sorts))
        for k in (k for k, sort in enumerate(sorts) if sort == "i"):
            self.positions += args[k : k + 1] if self.document else []
            args[k] = args[k] if args[k].is_integer else apply("whole", args[k])
        return Tensor(apply(function, *args))


def _joined(function: str, parts: Sequence[Term]) -> Term:
    return parts[0] if len(parts) == 1 else Apply(function, tuple(parts))


def _with_whole_powers(term: Term) -> Term:
    """In 2^n - 1 it is the power that is an integer, so that it is the same one as in 2^n."""
    match term:
        case Apply("add" | "mul" as function, args):
            return Apply(function, tuple(map(_with_whole_powers, args)))
        case Apply("pow", args) if not term.is_integer:
            parts = tuple(map(_with_whole_powers, args))
            if all(part.is_integer for part in parts):
                return apply("whole", Apply("pow", parts))
    return term

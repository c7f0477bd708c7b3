"""Random functions. In a template, `<i>` is a hole for an expression of the kind `i`.

`<i|e>` may also read `e`, and `<s>` on a line of its own is a block of statements.
"""

import re
import textwrap
import warnings
from collections import Counter, deque
from collections.abc import Iterator, MappingView
from contextlib import suppress
from typing import NamedTuple

HEADER = """
import bisect, functools, heapq, itertools as it, math, operator as op, random, statistics
from collections import Counter, defaultdict, deque, namedtuple
from ulam import card, is_red, name, rank, suit
Pair = namedtuple("Pair", "low count")
POINTS, FACES, LOW, WORDS = {1: 4, 13: 3, 2: 1}, {11, 12, 1, 8}, [1, 2, 3], ("ab", "Ba", "")
def twice(e, by=2, *, more=0):
    return e * by + more
def gathered(*items):
    return items
def evens(items):
    for e in items:
        if e % 2 == 0:
            yield e
    yield from LOW
def depth(n):
    return 0 if n <= 0 else 1 + depth(n - 2)
"""
# What a parameter of each kind is usually given.
TYPES = {
    "i": int, "x": float | int, "c": int, "h": int | float | str | tuple | frozenset, "a": object,
    "L": list, "T": tuple, "Q": deque, "D": dict, "C": Counter, "S": set | frozenset, "W": str,
    "I": Iterator, "V": MappingView, "R": list | tuple | deque | range | str,
    "E": list | tuple | deque | range | dict | set | frozenset | Iterator | MappingView,
}  # fmt: skip
CONSTANTS = {
    "n": "0 ; 1 ; 2 ; 2 ; 3",
    "k": "-9 ; -2 ; -1 ; 0 ; 1 ; 2 ; 5 ; None",
    "p": "abs ; bool ; str ; rank ; None ; twice ; (lambda e: e % 3) ; (lambda e: e > 2)",
    "+": "+ ; - ; * ; // ; % ; & ; | ; ^",
    "=": "== ; != ; < ; <= ; > ; >=",
}
EXPRESSIONS = {
    "i": """0 ; 1 ; -3 ; 7 ; True ; 2**62 ; (<i> + <i>) ; (<i> - <i>) ; (<i> * <i>) ; (<i> // <i>)
        (<i> % <i>) ; (<i> & <i>) ; (<i> | <i>) ; (<i> ^ <i>) ; (<i> << <i>) ; (<i> >> <i>)
        (<i> ** <n>) ; (-<i>) ; (+<i>) ; (~<i>) ; abs(<x>) ; int(<x>) ; int(<W>) ; round(<x>)
        rank(<c>) ; suit(<c>) ; len(<E>) ; sum(<G>) ; sum(<G>, <x>) ; math.prod(<G>) ; min(<G>)
        max(<G>) ; min(<x>, <x>) ; max(<x>, <x>) ; max(<h>, <h>, <h>) ; min(*<E>) ; max(*<E>)
        min(<G>, key=<f>) ; max(<G>, key=<f>, default=<i>) ; min(<G>, default=<a>) ; <R>[<i>]
        <R>[-1] ; <D>[<h>] ; <D>.get(<h>, <i>) ; <R>.count(<h>) ; <R>.index(<h>) ; <L>.pop()
        <L>.index(<i>, <n>) ; <L>.pop(<i>) ; <Q>.pop() ; <Q>.popleft() ; <S>.pop() ; <D>.pop(<h>)
        <D>.pop(<h>, <i>) ; <D>.setdefault(<h>, <a>) ; <C>.total() ; next(<I>) ; next(<I>, <i>)
        next(<G>, -1) ; <W>.find(<W>) ; (<i>).bit_count() ; (<i>).bit_length() ; math.ceil(<x>)
        math.floor(<x>) ; math.comb(<i> % 70, <i>) ; math.factorial(<i>) ; math.gcd(<i>, <i>)
        math.isqrt(<i>) ; bisect.bisect_left(<R>, <x>) ; bisect.bisect_right(<R>, <i>, <k>, <k>)
        bisect.bisect(<R>, <i>, key=<f>) ; heapq.heappop(<L>) ; functools.reduce(<g>, <G>)
        functools.reduce(<g>, <G>, <i>) ; random.randint(<i>, <i>) ; random.randrange(<i>)
        random.randrange(<i>, <i>, <n>) ; random.getrandbits(<i>) ; random.choice(<R>)
        POINTS.get(<i>, 0) ; twice(<i>, more=<i>) ; twice(*<T>) ; depth(<i> % 9) ; <f>(<i>)
        (<i> if <b> else <i>) ; (<a> and <i>) ; (<i> or <a>) ; Pair(<i>, count=<i>).count
        <T>.low ; (lambda e, w=<i>: <i|e> + w)(<i>) ; card("AS") ; <b> ; <b>""",
    "x": """0.1 ; -0.0 ; 2.5 ; 1e17 ; math.inf ; float("-inf") ; (<x> + <x>) ; (<x> - <x>)
        (<x> * <x>) ; (<x> / <x>) ; (<x> // <x>) ; (<x> % <x>) ; (<x> ** <x>) ; (<x> ** 0.5)
        pow(<x>, -1) ; (-<x>) ; float(<x>) ; round(<x>, <n>) ; math.sqrt(<x>) ; math.exp(<x>)
        math.log(<x>) ; math.log2(<x>) ; statistics.mean(<G>) ; random.random()
        random.uniform(<x>, <x>) ; sum(e / 10 for e in <G>) ; sum([<x>, <x>, 0.1, <x>, -<x>])
        sum([0.1, <i>, 2**53, <x>, -(2**53)]) ; <i>""",
    "b": """(<x> <=> <x>) ; (<a> == <a>) ; (<a> <=> <a>) ; (<i> <=> <i> <=> <i>) ; (<R> <=> <R>)
        (<S> <=> <S>) ; (<V> <=> <S>) ; (<V> == <V>) ; (<D> == <D>) ; (<C> == <C>) ; (not <a>)
        (<a> is None) ; (<a> is not <a>) ; (<h> in <G>) ; (<a> not in <E>) ; (<W> in <W>)
        (<a> in {1, <h>}) ; (<i> in [2, <i>]) ; (<i> in [<i>] != <R>) ; (<i> in FACES) ; bool(<a>)
        any(<G>) ; all(<G>) ; is_red(<c>) ; <S>.issubset(<G>) ; <S>.issuperset(<G>)
        <S>.isdisjoint(<G>) ; <W>.startswith(<W>) ; <W>.startswith(WORDS) ; <W>.endswith(<W>)""",
    "c": "<L>[0] ; <i>",
    "h": "<i> ; <i> ; <x> ; <W> ; <T> ; None ; frozenset(<G>)",
    "a": "<i> ; <h> ; <E> ; <D> ; <W>",
    "W": """"ab" ; "12" ; "" ; str(<a>) ; bin(<i>) ; f"{(<i>)}-{(<a>)}"
        (<W> + <W>) ; (<W> * <n>)
        <W>.upper() ; <W>.lower() ; <W>.join(map(str, <G>)) ; <W>.join(<E>) ; <W>[<i>]
        <W>[<k>:<k>] ; name(<c>)""",
    "T": """() ; (<a>,) ; (<i>, <h>) ; (*<G>, <i>) ; tuple(<G>) ; (<T> + <T>) ; divmod(<x>, <x>)
        Pair(<i>, <a>) ; gathered(<i>, <a>) ; gathered(*<E>) ; <T>[<k>:<k>]""",
    "L": """[] ; LOW ; [<a>, <i>] ; [*<G>, <i>] ; list(<G>) ; [<i|e> for e in <G>] ; (<R> + <R>)
        [(e, w) for e in <G> if <b|e> for w in <E|e>] ; (<R> * <n>) ; (<n> * <L>) ; <L>.copy()
        <R>[<k>:<k>:<k>] ; <R>[<i>:<i>] ; sorted(<G>) ; sorted(<G>, key=<f>, reverse=<b>)
        <C>.most_common() ; <C>.most_common(<k>) ; heapq.nlargest(<n>, <G>) ; <W>.split(<W>)
        heapq.nsmallest(<i>, <E>, key=<p>) ; random.sample(<R>, <i>) ; random.choices(<R>, k=<n>)
        random.choices(<L>, <L>) ; [(e, list(w)) for e, w in it.groupby(<E>, <p>)]
        [list(w) for _, w in list(it.groupby(<E>))] ; [(y := <i|e>) + y for e in <G>]
        [next(w) for _, w in it.groupby(e % 2 for e in <E>)]""",
    "Q": "deque() ; deque(<G>) ; <Q>.copy() ; (<Q> + <Q>)",
    "S": """set() ; FACES ; {<h>} ; {<i>, <i>} ; {9, 1, 17} ; {*<G>, <i>} ; set(<G>) ; <S>.copy()
        frozenset(<G>) ; {<i|e> for e in <G>} ; (<S> | <S>) ; (<S> & <S>) ; (<S> - <S>)
        (<S> ^ <S>) ; <S>.union(<G>) ; <S>.intersection(<G>) ; <S>.difference(<G>)""",
    "D": """{} ; POINTS ; {<h>: <a>, <i>: <i>} ; {<i|e>: e for e in <G>} ; dict(<D>) ; <D>.copy()
        dict(enumerate(<G>)) ; dict.fromkeys(<G>) ; dict.fromkeys(<G>, <a>) ; defaultdict(int)
        defaultdict(list) ; defaultdict(set) ; defaultdict(lambda: [0] * 2) ; <C>
        defaultdict(lambda: ([], 0)) ; defaultdict(random.random) ; defaultdict(lambda: LOW)""",
    "C": "Counter() ; Counter(<G>) ; Counter(<D>)",
    "V": "<D>.keys() ; <D>.values() ; <D>.items()",
    "I": "iter(<E>) ; iter(<W>)",
    "R": "<L> ; <L> ; <T> ; <Q> ; <W> ; range(<i> % 9) ; range(<i> % 9, -2, -<n>)",
    "E": "<L> ; <L> ; <R> ; <S> ; <D> ; <V> ; <I>",
    "G": """(<i|e> for e in <G>) ; (e for e in <G> if <b|e>) ; map(<f>, <G>) ; map(<g>, <G>, <G>)
        filter(<f>, <G>) ; filter(None, <G>) ; enumerate(<G>, <i>) ; reversed(<R>) ; evens(<G>)
        zip(<G>, <G>) ; zip(<G>, <G>, <G>, strict=<b>) ; zip(*[<E>] * <n>) ; <C>.elements()
        zip(<E>, <E>, <E>, <E>, strict=<b>) ; it.zip_longest(*[<E>] * <n>) ; it.pairwise(<G>)
        it.zip_longest(<E>, <E>, fillvalue=<i>) ; it.accumulate(<G>) ; it.chain(<G>, <G>)
        it.accumulate(<G>, <g>, initial=<k>) ; it.chain(<E>, <E>, <E>) ; it.islice(<G>, <k>)
        it.chain.from_iterable([<E>, <E>]) ; it.islice(<G>, <n>, <k>, <n>) ; it.repeat(<a>, <k>)
        it.islice(it.count(<i>, <i>), 3) ; it.islice(it.cycle(<G>), 9) ; it.takewhile(<f>, <G>)
        it.dropwhile(<f>, <G>) ; it.starmap(<g>, enumerate(<G>)) ; it.product(<G>, <G>)
        it.product(<E>, repeat=<n>) ; it.combinations(<G>, <n>) ; it.permutations(<G>, <k>)
        it.combinations_with_replacement(<G>, <n>)""",
    "f": """abs ; twice ; is_red ; (lambda e: <i|e>) ; (lambda e: <b|e>) ; <R>.count ; <D>.get
        op.itemgetter(<n>)""",
    "g": """op.add ; op.sub ; op.mul ; op.or_ ; op.xor ; op.eq ; op.ge ; op.gt ; op.le ; op.lt
        min ; max ; (lambda e, w: <i|e> - w)""",
}
CHANGES = """t = <i> ; t <+>= <i> ; t, u = u, <i> ; t = u = <i> ; t, *u = <G>
    [t, (u, _)] = <i>, <T>
    t: int = <i> ; out.append(<a>) ; out += <G> ; assert <b> ; del t ; <L>.append(<a>)
    <L>.extend(<G>) ; <L>.insert(<i>, <a>) ; <L>.remove(<i>) ; <L>.reverse() ; <E>.clear()
    <L>.sort() ; <L>.sort(key=<f>, reverse=<b>) ; <L>[<i>] = <a> ; <L>[<i>] <+>= <i>
    <L>[<k>:<k>] = <G> ; del <L>[<i>] ; del <L>[<k>:<k>] ; <Q>.append(<i>) ; <Q>.appendleft(<i>)
    <Q>.extend(<G>) ; <Q>.extendleft(<G>) ; <Q>.rotate(<i>) ; <Q>[<i>] = <i> ; <D>[<h>] = <a>
    <D>[<i>] += 1 ; <D>[<i>].append(<i>) ; del <D>[<h>] ; <D>.update(<D>) ; <C>.update(<G>)
    <D>.update(enumerate(<G>)) ; <C>.subtract(<G>) ; <S>.add(<h>) ; <S>.discard(<h>)
    <S>.remove(<i>) ; <S>.update(<G>) ; heapq.heapify(<L>) ; heapq.heappush(<L>, <x>)
    bisect.insort_left(<L>, <x>) ; bisect.insort_right(<L>, <x>) ; random.shuffle(<L>)"""
BLOCKS = [
    "del u\nu = <i>",
    "u = <S>\nu <+>= <S>",
    "u = <R>\nu += <E>",
    "u = <R>\nu *= <n>",
    "u = <L>\nu.sort(key=u.count)",
    "if <b>:\n    <s>\nelif <a>:\n    <s>\nelse:\n    return <a>",
    "for e in <G>:\n    out.append(e)\n    <s|e>",
    "for e in <E>:\n    out.append(e)\n    <s|e>",
    "for e in <G>:\n    if <b|e>:\n        break\n    <s|e>\nelse:\n    <s>",
    "for e, w in enumerate(<G>):\n    if <b|w>:\n        continue\n    t += e",
    "for e in <E>:\n    t += <i|e>",
    "for e in <E>:\n    if <b|e>:\n        return True",
    "for e, w in it.groupby(<E>, <p>):\n    <s|e>\n    out.append(next(w))\n"
    "    if <b>:\n        break",
    "n@ = 0\nwhile n@ < 3 and <b>:\n    n@ += 1\n    <s|n@>\nelse:\n    <s>",
    "g@ = <G>\n<s>\nout.extend(g@)",
    "g@ = <G>\nfor e in range(3):\n    out.append(next(g@, None))\n    <s|e>",
    "for e in range(2):\n    g@ = (w + e for w in <G>)\n    <s|e>\n    out.append(sum(g@))",
    "def f@(e):\n    nonlocal t\n    <s|e>\n    return t\nout.append([f@(<i>), f@(<i>)])",
    "def f@(e):\n    if <b|e>:\n        y = e\n    return y\nfor e in <G>:\n    out.append(f@(e))",
    "def f@(w):\n    yield w\n    for e in <G>:\n        <s|e>\n        yield <i|e>\n"
    "for e in f@(<i>):\n    out.append(e)\n    <s|e>",
    "def f@(e):\n    return <i|e> if e <= 0 else f@(e - 1) + <i|e>\nt = f@(<n>)",
    "try:\n    <s>\nexcept LookupError:\n    t = -1\nelse:\n    <s>",
    "if <b>:\n    raise ValueError",
    "from math import gcd as g@\nt = g@(<i>, 6)",
    "match <a>:\n    case [t, 2, *_] | (2, t):\n        <s>\n"
    "    case [u, *_] if <b>:\n        <s>\n"
    "    case None | True | 2 | 'ab' as u:\n        pass\n    case _:\n        <s>",
]
PARAMETERS = "a", "b", "c", "d"
_HOLE = re.compile(r"<([A-Za-z+=])(?:\|([\w@]+))?>")


def _listed(text):
    return [each.strip() for line in text.splitlines() for each in line.split(" ; ")]


TEMPLATES = {kind: _listed(text) for kind, text in (CONSTANTS | EXPRESSIONS).items()}
TEMPLATES["s"] = _listed(CHANGES) + BLOCKS
# Each is the outermost construct of some function.
ROOTS = [(kind, each) for kind in "ixbhWTLQSDCVIRGs" for each in TEMPLATES[kind]]


class Function(NamedTuple):
    body: str
    kinds: str  # Of its parameters.
    root: str


class Writer:
    def __init__(self, dice):
        self.dice, self.kinds, self.names = dice, "", 0

    def function(self, kind, template, depth):
        if kind == "s":
            text = self.filled(template, depth, ("t",))
            body = f"t, u, out = 1, 2, []\n{text}\nreturn t, u, out"
        else:
            text = self.filled(template, depth, ())
            body = f"return list({text})" if kind == "G" else f"return {text}"
        return Function(body, self.kinds, template)

    def filled(self, template, depth, known):
        self.names += 1
        template = template.replace("@", str(self.names))

        def fill(hole):
            text = self.of_kind(hole[1], depth, (*known, hole[2]) if hole[2] else known)
            indent = template[: hole.start()].rpartition("\n")[2] if hole[1] == "s" else ""
            return textwrap.indent(text, indent).lstrip()

        return _HOLE.sub(fill, template)

    def of_kind(self, kind, depth, known):
        dice = self.dice
        if kind in "ixcha" and known and dice.random() < 0.4:
            return dice.choice(known)
        if kind == "s" and depth <= 0:
            return self.filled(dice.choice(_listed(CHANGES)), 0, known)
        is_leaf = depth <= 0 or dice.random() < 0.5
        if kind in CONSTANTS or kind in "fgs" or not is_leaf:
            return self.filled(dice.choice(TEMPLATES[kind]), depth - 1, known)
        return self.parameter({"G": "E", "b": "i"}.get(kind, kind))

    def parameter(self, kind):
        """Often one that is in use, so that a function changes what it reads."""
        fitting = [
            name
            for name, own in zip(PARAMETERS, self.kinds, strict=False)
            if own == kind or {own, kind} in ({"E", each} for each in "LQDCSIR")
        ]
        is_full = len(self.kinds) == len(PARAMETERS)
        if fitting and (is_full or self.dice.random() < (0.6 if kind.isupper() else 0.2)):
            name = self.dice.choice(fitting)
            if kind != "E":
                place = PARAMETERS.index(name)
                self.kinds = self.kinds[:place] + kind + self.kinds[place + 1 :]
            return name
        if is_full:
            return "(3)" if kind.islower() else self.dice.choice(PARAMETERS)
        self.kinds += kind
        return PARAMETERS[len(self.kinds) - 1]


def _written(dice, kind, template, depth):
    """Python's syntax forbids a few nestings, such as quotes in an f-string."""
    while True:
        function = Writer(dice).function(kind, template, depth)
        with suppress(SyntaxError), warnings.catch_warnings(action="ignore"):
            compile("def f(a, b, c, d):\n" + textwrap.indent(function.body, " "), "", "exec")
            return function


def functions(dice, count, depth):
    """The outermost constructs come in turn, so `len(ROOTS)` functions have them all."""
    roots = dice.sample(ROOTS, len(ROOTS))
    return [_written(dice, *roots[n % len(roots)], depth) for n in range(count)]

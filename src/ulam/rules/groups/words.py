"""The rules of a game in groups, in words that a person could play from.

They are told from the table, so they say what the referee does however the file was written.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence

from ulam.cards import JOKER, rank_name
from ulam.rules.card_sets import CardSet
from ulam.rules.groups import phrases
from ulam.rules.groups.keys import Group
from ulam.rules.groups.names import names_by_group
from ulam.rules.groups.phrases import SUITS_FIT, PileNames, capital, counted, each_of, joined
from ulam.rules.groups.stock_words import redeal_words, stock_words
from ulam.rules.groups.table import Names, PileRule, PileTable
from ulam.rules.table import HOME_KINDS, Kind, Pile

_ORDER = "tableau", "cell", "reserve", "foundation", "hole", "waste"
_OWN_TOPICS = "deck", "redeal", "goal", "also called"
_DEAL = {
    "plain": "",
    "kings-sink": "Cards of the highest rank sink to the bottom of their piles.",
    "home-if-able": "A card that fits a foundation goes there as it is dealt.",
    "home-if-it-starts": "A card that starts a foundation goes there as it is dealt, and is "
    "replaced.",
    "home-if-it-starts-unreplaced": "A card that starts a foundation goes there as it is dealt.",
}
_BASE = {
    "dealt": "The first card dealt here sets the base rank.",
    "chosen": "The first card played here sets the base rank.",
    "chosen-first": "The game starts by playing a card here, which sets the base rank.",
}


def words_for(
    groups: Sequence[Group], table: PileTable, placed: Mapping[str, Pile]
) -> dict[str, str]:
    """By topic. Groups whose names differ only by a number share one."""
    names, topics, group_of = names_by_group(groups), dict[str, Names](), dict[str, Group]()
    for group in sorted(groups, key=lambda each: _ORDER.index(each.kind)):
        title = re.sub("_?[0-9]+$", "", group.name).replace("_", " ")
        is_taken = title in topics and group_of[topics[title][0]].kind != group.kind
        title = f"{group.name} piles" if is_taken or title in _OWN_TOPICS else title
        if group.count:
            topics[title] = topics.get(title, ()) + names[group.name]
            group_of |= dict.fromkeys(names[group.name], group)
    # A title such as `tableau` would be taken for every pile of its kind.
    own = {t: piles for t, piles in topics.items() if t.removesuffix("s") not in _ORDER}
    piles = PileNames(own, placed)
    told = {
        capital(title): _Topic(table, placed, piles, members, group_of).words()
        for title, members in topics.items()
    }
    return told | {
        "Stock": stock_words(table, piles),
        "Redeal": redeal_words(table, piles),
        "Goal": _goal(table, piles),
    }


class _Topic:
    def __init__(
        self,
        table: PileTable,
        placed: Mapping[str, Pile],
        piles: PileNames,
        names: Names,
        group_of: Mapping[str, Group],
    ) -> None:
        self.table, self.placed, self.piles = table, placed, piles
        self.names, self.group_of = names, group_of
        self.rules = [table.piles[name] for name in names]
        self.kind = self.rules[0].kind
        self.is_home = self.kind in HOME_KINDS
        self.givers = [name for name, rule in table.piles.items() if rule.giving.cards != "none"]
        self.givers += [Kind.STOCK.value] * bool(table.stock and table.stock.plays)

    def words(self) -> str:
        """First what holds for every pile, and then what sets some apart."""
        told = [
            [aspect(name, self.table.piles[name]) for name in self.names]
            for aspect in self._aspects()
        ]
        common = [texts[0] for texts in told if len({*texts}) == 1]
        apart: dict[str, list[str]] = {}
        for index, name in enumerate(self.names):
            own = " ".join(texts[index] for texts in told if len({*texts}) > 1 and texts[index])
            apart.setdefault(own, []).append(name)
        others = [f"{capital(phrases.numbered(n))}: {text}" for text, n in apart.items() if text]
        is_plain_waste = self.names == (Kind.WASTE,) and not self.rules[0].dealing.size
        if is_plain_waste and [*filter(None, common)] == ["The top card plays."]:
            return ""  # The stock's words say as much.
        return " ".join(filter(None, [self._layout(), self._faces(), *common, *others]))

    def _aspects(self) -> list[Callable[[str, PileRule], str]]:
        return [
            self._laid_out,
            lambda _, rule: _DEAL[rule.dealing.how],
            lambda name, _: _BASE.get(self.table.base, "") * (name in self.table.base_piles),
            *[self._starts] * self.is_home,
            self._builds,
            self._ranks,
            self._takes,
            self._limit,
            self._sources,
            self._gives,
            self._refill,
            *[self._starts] * (not self.is_home),
            self._start_conditions,
            self._waits,
            self._covers,
        ]

    def _layout(self) -> str:
        depths = [rule.dealing.depth for rule in self.rules]
        is_laid_out = any(rule.dealing.laid_out for rule in self.rules)
        piles = counted(len(self.names), "cell" if self.kind == Kind.CELL else "pile")
        if len(self.names) < sum(name[0] == self.kind for name in self.table.piles):
            piles += f" ({phrases.numbered(self.names)})"
        if not any(depths):
            return f"{piles}{', empty at first' * (not is_laid_out and not self.is_home)}."
        if {*depths} == {1} and not is_laid_out:
            return f"{piles}, {'each ' * (len(depths) > 1)}dealt a card."
        if sum(depths) == 1 < len(depths):
            return f"{piles}, one of which is dealt a card."
        return f"{piles}{', dealt' if is_laid_out else ' of'} {each_of(depths, 'card')}."

    def _faces(self) -> str:
        dealings = [rule.dealing for rule in self.rules]
        downs = [len([at for at in each.face_down if at < each.size - 1]) for each in dealings]
        if any(each.down_while_covered for each in dealings):
            return "A covered card lies face down."
        if all(rule.shows_backs for rule in self.rules):
            return "All lie face down."
        is_all_down = downs == [max(0, each.size - 1) for each in dealings] and any(downs)
        if is_all_down or all(rule.top_only for rule in self.rules):
            return f"Only the top {'ones are' if len(downs) > 1 else 'one is'} face up."
        if between := [each for each in dealings if each.face_up_between]:
            first = "bottom" if 0 in between[0].face_down else "second"
            return f"Every other card is face down, from the {first} one."
        if any(downs):
            return f"Face down at the bottom: {each_of(downs, 'card')}."
        return "All are face up." * (max(each.depth for each in dealings) > 1)

    def _cards(self, name: str, key: str, found: CardSet) -> str:
        is_own_suit = "own-suit" in getattr(self.group_of[name], key).lower()
        return phrases.cards_words(found, self.table.pack, is_own_suit)

    def _laid_out(self, name: str, rule: PileRule) -> str:
        wanted = [self._cards(name, "laid_out", each) for each in rule.dealing.laid_out]
        return f"Laid out before the deal: {', then '.join(wanted)}." if wanted else ""

    def _builds(self, name: str, rule: PileRule) -> str:
        taking = rule.taking
        steps = list(taking.build.steps)
        if not (steps and taking.sources) or taking.limit == 1:
            is_expected = self.kind == Kind.TABLEAU or (taking.starts.cards and taking.limit != 1)
            return "Nothing is built here." * bool(is_expected)
        if taking.sequence:
            order = ", ".join(map(rank_name, taking.sequence))
            return f"Build {SUITS_FIT[steps[0][0]]}, in the order {order}."
        if steps == [("any-suit", "any")]:
            return "Any card goes on any other."
        if taking.bound_by:
            way = phrases.way_words(steps[0][0], steps[0][1].replace("up", "up-or-down"))
            whose = "its pile" if taking.bound_by == (name,) else "all of them"
            return f"Build {way}. The first card built sets the direction for {whose}."
        return f"Build {', or else '.join(phrases.way_words(*way) for way in steps)}."

    def _ranks(self, name: str, rule: PileRule) -> str:
        build = rule.taking.build
        if rule.taking.sequence or all(step in ("any", "equal") for _, step in build.steps):
            return ""
        order = "; ".join(" ".join(map(rank_name, ranks)) for ranks in build.order)
        last, first = (phrases.rank_words(build.order[0][end]) for end in (-1, 0))
        sentences = [
            f"From the lowest, the ranks are {order}." * (build.order != (self.table.ranks,)),
            f"Ranks wrap round between {last} and {first}." * build.wraps,
            "The ranks run from the base round to the rank below it, so nothing is built down on "
            "the foundations' first rank." * build.from_base,
            *(f"Nothing is built on any {phrases.rank_words(each)}." for each in build.stops),
        ]
        return " ".join(filter(None, sentences))

    def _takes(self, name: str, rule: PileRule) -> str:
        taking = rule.taking
        in_runs = any(
            each.giving.cards not in ("top", "none") for each in self.table.piles.values()
        )
        size, only = counted(taking.limit, "card"), CardSet(taking.only)
        at_once = {
            "all": f"A pile takes only a complete run of {size}, in one move.",
            "whole-pile": f"A pile takes only a complete run of {size} that is a whole pile.",
            "one": "A pile takes one card at a time." * (in_runs and self.kind == Kind.TABLEAU),
            "any": "A pile takes a run in one move." * (in_runs and self.is_home),
        }
        is_choosy = taking.only - {JOKER} != {*self.table.pack} - {JOKER}
        is_wild = JOKER in self.table.pack and taking.build.steps and taking.build.wild
        sentences = [
            at_once[taking.at_once],
            f"A pile takes only {self._cards(name, 'only', only).replace('any ', 'a ')}."
            * is_choosy,
            f"A rank goes only once it is on {self.piles(taking.follows)}." * bool(taking.follows),
            "A joker goes on any card, and any card on a joker." * bool(is_wild),
        ]
        return " ".join(filter(None, sentences))

    def _limit(self, name: str, rule: PileRule) -> str:
        taking = rule.taking
        is_usual = self.is_home and taking.limit == len(taking.sequence or self.table.ranks)
        is_evident = is_usual and (taking.sequence or not taking.build.wraps)
        if not taking.limit or is_evident or taking.at_once in ("all", "whole-pile"):
            return ""
        if taking.limit == 1:
            return f"{'Each' if len(self.names) > 1 else 'It'} holds one card."
        return f"A pile holds at most {taking.limit} cards."

    def _from(self, name: str, sources: frozenset[str]) -> str:
        """`only from the waste`, or nothing where any pile would do."""
        # A home whose cards go only to other homes says so itself.
        givers = [n for n in self.givers if n[0] not in HOME_KINDS or self._comes_back(n)]
        usual = [n for n in givers if not (self.is_home and n[0] in HOME_KINDS)]
        allowed = [n for n in self.givers if n in sources]
        if {*allowed}.intersection(givers) - {name} == {*usual} - {name}:
            return ""
        barred = [n for n in usual if n not in sources]
        if not {*allowed} - {name}:
            return "from no other pile"
        if barred and {*allowed} <= {*usual} and len(self.piles(barred)) < len(self.piles(allowed)):
            return f"from any pile but {self.piles(barred, 'or')}"
        return f"only from {self.piles(allowed, 'or')}"

    def _sources(self, name: str, rule: PileRule) -> str:
        taking = rule.taking
        if not (taking.build.steps or taking.starts.cards):
            return ""
        sources = taking.sources if taking.build.steps and taking.sources else taking.starts_from
        sentences = [f"Cards come {where}." for where in [self._from(name, sources)] if where]
        if taking.first_pass_sources is not None:
            where = self._from(name, taking.first_pass_sources) or "from any pile"
            sentences.append(f"In the first pass, cards come {where}.")
        return " ".join(sentences)

    def _takers(self, name: str) -> list[str]:
        rules = ((other, rule.taking) for other, rule in self.table.piles.items() if other != name)
        return [
            other
            for other, taking in rules
            if (taking.build.steps and name in taking.sources)
            or (taking.starts.cards and name in taking.starts_from)
        ]

    def _comes_back(self, name: str) -> bool:
        return any(other[0] not in HOME_KINDS for other in self._takers(name))

    def _top_card(self, name: str) -> str:
        if self.is_home and (self._comes_back(name) or not self._takers(name)):
            return "A card may come back into play." * self._comes_back(name)
        if self.is_home:
            takers = sorted({other for each in self.names for other in self._takers(each)})
            return f"The top card may move to {self.piles(takers, 'or')}."
        if self.table.is_single(name):
            return "Each card may be played." * (self.kind != Kind.CELL)
        return "Cards move one at a time." if self.kind == Kind.TABLEAU else "The top card plays."

    def _gives(self, name: str, rule: PileRule) -> str:
        giving, is_loose = rule.giving, rule.giving.runs == "loose"
        built = f"built run {phrases.RUNS.get(giving.runs, '')}".rstrip()
        run = "" if is_loose else f", if it is one {built}"
        gives = {
            "none": "No card leaves a pile." * (not self.is_home),
            "top": self._top_card(name),
            "runs": "Any face-up card moves with all that lies on it."
            if is_loose
            else f"Any face-up {built} moves as one.",
            "whole-pile": f"A pile moves to another only whole{run}.",
            "top-or-whole-pile": f"The top card moves, or the whole pile{run}.",
        }[giving.cards]
        kept = "card never leaves" if giving.keeps == 1 else f"{giving.keeps} cards never leave"
        return gives + f" The bottom {kept}." * bool(giving.keeps and giving.cards != "none")

    def _refill(self, name: str, rule: PileRule) -> str:
        if not rule.refill:
            return ""
        by_kind = [
            tuple(n for n in rule.refill if n[0] == k)
            for k in dict.fromkeys(n[0] for n in rule.refill)
        ]
        sources = ", or else ".join(self.piles(names, "or") for names in by_kind)
        cards = f" with {rule.refill_cards} cards" * (rule.refill_cards > 1)
        return f"A space is filled at once{cards} from {sources}."

    def _starts(self, name: str, rule: PileRule) -> str:
        taking = rule.taking
        if not taking.starts.cards:
            is_expected = self.kind in (Kind.TABLEAU, Kind.CELL) and not rule.refill
            return "A space is never filled." * is_expected
        stays = rule.giving.cards == "none" or rule.giving.keeps
        may_empty = not stays or name in {*self.table.dealt_from, *self.table.base_piles}
        if (rule.dealing.size and not may_empty) or taking.at_once in ("all", "whole-pile"):
            return ""
        cards = self._cards(name, "starts", taking.starts)
        if cards != "any card":
            is_wild = JOKER in taking.starts.cards and len(taking.starts.cards) > 1
            cards = "only " * (not self.is_home) + cards.replace("any ", "a ")
            cards += " or a joker" * is_wild
        verb = "starts a pile" if self.is_home else "fills a space"
        return capital(f"{'after that, ' * bool(rule.refill)}{cards} {verb}.")

    def _start_conditions(self, name: str, rule: PileRule) -> str:
        taking, piles = rule.taking, self.piles
        conditions = ["by a single card"] * taking.starts_singly
        if taking.build.steps and taking.sources and taking.starts_from != taking.sources:
            conditions.append(self._from(name, taking.starts_from) or "from any pile")
        if taking.starts_after:
            conditions.append(f"only while {piles.are(taking.starts_after, 'empty')}")
        if taking.starts_beside:
            conditions.append(f"only once {piles.are(taking.starts_beside, 'started')}")
        what = "A pile is started" if self.is_home else "A space is filled"
        return f"{what} {joined(conditions)}." if conditions and taking.starts.cards else ""

    def _waits(self, name: str, rule: PileRule) -> str:
        waits = {"takes": rule.taking.after, "gives": rule.giving.after}
        return " ".join(
            f"A pile {verb} cards only while {self.piles.are(names, 'empty')}."
            for verb, names in waits.items()
            if names
        )

    def _covers(self, name: str, rule: PileRule) -> str:
        if any(each.covered_by for each in self.rules) and all(map(self._is_seen, self.names)):
            return "A pile is out of play while another that overlaps it holds a card."
        is_covered = bool(rule.covered_by)
        return (
            f"A pile is out of play until {self.piles.are(rule.covered_by, 'empty')}." * is_covered
        )

    def _is_seen(self, name: str) -> bool:
        """Are the piles that cover it just those that lie over it on the table?"""
        own = self.placed[name]
        over = {n for n, p in self.placed.items() if abs(p.x - own.x) < 1 and 0 < p.y - own.y < 1}
        return over == {*own.covered_by}


def _goal(table: PileTable, piles: PileNames) -> str:
    return " ".join(_goals(table, piles))


def _goals(table: PileTable, piles: PileNames) -> Iterator[str]:
    by_end: dict[tuple[str, int], list[str]] = {}
    for name, rule in table.piles.items():
        size = rule.complete * (rule.ends in ("full", "in-order"))
        by_end.setdefault((rule.ends, size), []).append(name)
    emptied, free = by_end.pop(("empty", 0), []), by_end.pop(("any", 0), [])
    homes = [name for name in table.piles if name[0] in HOME_KINDS]
    stock = [Kind.STOCK.value] * bool(table.stock and table.stock.size)
    may_remain = bool(stock and table.stock and table.stock.may_remain)
    if homes and free == homes and not by_end:
        which = "every card" + " but the stock's" * may_remain
        yield f"Move {which} to {piles(homes)}."
    elif emptied := emptied + stock * (not may_remain):
        yield f"Leave no card in {piles(emptied, 'or')}."
    for (ends, size), names in by_end.items():
        if ends == "full":
            yield f"Fill {piles(names)} to {counted(size, 'card')}{' each' * (len(names) > 1)}."
        else:
            yield f"In {piles(names)}, leave each pile empty or one run of {counted(size, 'card')}."
    if JOKER in table.pack:
        yield "Jokers may stay where they are."

"""Which exact method, if any, covers a question."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

from ulam.deals.layout import leaves_a_choice
from ulam.deals.shuffle import Dealer, count_orders
from ulam.engines.question import Question
from ulam.engines.trials import trial_for
from ulam.errors import UlamError
from ulam.exact import classics as classic_counts
from ulam.exact import closed_waste, open_waste
from ulam.exact.no_move import no_move_odds
from ulam.questions.odds.enumeration import Exact, Method, count_all
from ulam.questions.odds.lazy_counts import lazily_or, lazy_method
from ulam.rules import classics
from ulam.rules.function import GameFunction
from ulam.rules.schema import Rules
from ulam.rules.traits import captive_piles, opens_like_klondike

# The most work that `auto` takes on, and that `exact` does.
FOREST_PRODUCTS = 5 * 10**7, 2 * 10**9
PLACINGS = 10**6, 10**8
ONE_PILE_SUMS = 10**7, 10**9
COMPILED_ORDERS = 4 * 10**6, 10**10
INTERPRETED_ORDERS = 40320, 4 * 10**7
REFEREED_ORDERS = 5040, 4 * 10**6


def exact_method(question: Question, workers: int, quick: bool) -> Method | None:
    """Choosing a method compiles what it needs, so calling it takes only the computing time."""
    if not question.dealer.is_perfect or question.player is not None or question.source:
        return None
    game, patience, method = question.game, 0 if quick else 1, formula_for(question)
    if not method and isinstance(game, Rules) and question.is_plain and question.pass_limit:
        method = _open_waste(game, question, patience)
    method = method or _enumeration(question, workers, patience)
    return method or (None if quick else lazy_method(question, quick))


def formula_for(question: Question) -> Method | None:
    """The methods that take milliseconds at any usual size."""
    game = question.game
    if not (question.dealer.is_perfect and question.is_plain):
        return None
    if isinstance(game, GameFunction):
        return _classic(game)
    if question.of == "no-move" and opens_like_klondike(game):
        return lambda: Exact("by counting the deals rank by rank", no_move_odds(game))
    if question.pass_limit is not None and not game.waste.uncovers:
        return lambda: _closed_waste(game, question)
    return None


def no_exact_method(question: Question) -> UlamError:
    if not question.dealer.is_perfect:
        why = "exact methods need a perfect shuffle, not a riffle"
    elif question.player is not None:
        why = "no exact method covers a player"
    elif question.source or (isinstance(question.game, Rules) and leaves_a_choice(question.game)):
        why = "no exact method covers these deals"
    elif not question.is_plain:
        why = "a function draws random numbers, or the cards have too many orders to try them all"
    else:
        why = (
            f"no exact method is known for {question.game.name} under these rules, and its "
            f"{question.game.deck.size} cards have too many orders to try them all"
        )
    other = ""
    if question.pass_limit is not None and question.dealer.is_perfect:
        other = (
            " Exact odds exist for one pile, small decks, stock.passes=1 and waste.uncovers=false."
        )
    return UlamError(f"{why}. Use --method simulate for an estimate with its interval.{other}")


def _classic(game: GameFunction) -> Method | None:
    """Each count is a theorem about one function, so it is tied to the function itself."""
    if game.function is classics.clock.function:
        return lambda: Exact("by a symmetry argument", classic_counts.clock_odds(game.deck))
    if game.function is classics.frustration.function:
        return lambda: Exact(
            "by inclusion and exclusion", classic_counts.frustration_odds(game.deck)
        )
    return None


def _lengths_and_passes(rules: Rules, question: Question) -> tuple[list[int], int]:
    """Each pass plays a card of every pile, so the longest pile bounds the passes that matter."""
    lengths = [len(pile) for pile in captive_piles(rules)]
    return lengths, int(min(question.pass_limit or 1, max(lengths, default=1)))


def _closed_waste(rules: Rules, question: Question) -> Exact:
    lengths, passes = _lengths_and_passes(rules, question)
    every = range(1, max(lengths, default=1) + 1) if question.of == "passes" else ()
    within = [Fraction(0), *(closed_waste.won_within(lengths, n) for n in every)]
    distribution = {n: within[n] - within[n - 1] for n in every}
    return Exact("by Eulerian numbers", closed_waste.won_within(lengths, passes), distribution)


def _open_waste(rules: Rules, question: Question, patience: int) -> Method | None:
    lengths, passes = _lengths_and_passes(rules, question)

    def within(how: str, distribution: dict[int, Fraction]) -> Exact:
        chance = sum((p for n, p in distribution.items() if n <= passes), Fraction(0))
        return Exact(how, chance, distribution)

    if question.of == "win" and passes == max(lengths, default=1):
        return lambda: Exact("as each pass plays a card of every pile", Fraction(1))
    longer = [length for length in lengths if length > 1]  # A lone card goes at once.
    if len(longer) == 1:
        most = longer[0] if question.of == "passes" else passes
        if longer[0] ** 2 * most <= ONE_PILE_SUMS[patience]:
            how = "by counting sequences by their falls"
            return lambda: within(how, open_waste.one_pile(longer[0], most))
    elif open_waste.work(longer) <= PLACINGS[patience] and (passes > 1 or question.of == "passes"):
        how = "by placing each pile's next card"
        return lambda: within(how, open_waste.passes_distribution(longer))
    if question.of == "win" and passes == 1:
        from ulam.exact import one_pass

        if one_pass.work(lengths) <= FOREST_PRODUCTS[patience]:
            return lambda: Exact("by counting forests", one_pass.one_pass_odds(lengths))
    return None


def _enumeration(question: Question, workers: int, patience: int) -> Method | None:
    game, orders = question.game, count_orders(question.game.deck.pack)
    if orders > COMPILED_ORDERS[patience] or (isinstance(game, Rules) and leaves_a_choice(game)):
        return None
    every_order = replace(question, dealer=Dealer(every_order=True))
    trial = trial_for(every_order)
    slow_limits = REFEREED_ORDERS if isinstance(question.game, Rules) else INTERPRETED_ORDERS
    if trial.is_random or (not trial.is_fast and orders > slow_limits[patience]):
        return None

    method = partial(count_all, every_order, orders, workers, f"by playing all {orders:,} orders")
    return lazily_or(question, orders, method)

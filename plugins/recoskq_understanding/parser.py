"""The default parser. The model marks the words of a sentence, and the data decides what can be done about them."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from recoskq import ParserContext, fold, is_filler
from recoskq.toolkit import MAX_KEYWORD_LENGTH, is_negation, listed
from recoskq_models.visitor_text import WORD
from recoskq_understanding.demands import apply_condition, apply_count, apply_preference
from recoskq_understanding.draft import Draft, Stop
from recoskq_understanding.model import visitor_model
from recoskq_understanding.particulars import BREAK, join_particulars
from recoskq_understanding.plans import apply_distance, apply_end, apply_order, apply_times
from recoskq_understanding.refusals import apply_no_chains, apply_refusal
from recoskq_understanding.spans import Span, spans_of

# What each role of a span does to the draft. Wishes, order and times need all their spans together.
_ACTIONS: dict[str, Callable[[Draft, Span], None]] = {
    "n": apply_count,
    "c": apply_condition,
    "p": apply_preference,
    "no": apply_refusal,
    "nochain": apply_no_chains,
    "within": apply_distance,
    "end": apply_end,
}

# If the model marks no wish, a text of up to this many words is still tried as one keyword.
_FEW_WORDS = 3

# A text of up to this many words is tried too, but only if it matches some place.
_SOME_WORDS = 8


class PreparedParser:
    """The parser `model`, for one set of places."""

    def __init__(self, context: ParserContext) -> None:
        self._context = context

    def __call__(self, sentence: str) -> dict[str, Any]:
        if (keywords := self._as_plain_list(sentence)) is not None:
            return {"keywords": keywords}
        spans = spans_of(sentence, visitor_model().words(sentence), self._is_phrase)
        spans = [each for span in spans for each in self._checked(span) if not self._is_idle(each)]
        draft = Draft(self._context, self._stops(sentence, spans))
        if not draft.stops and (refused := [span.text for span in spans if span.role in ("no", "no:name")]):
            return {"keywords": [], "warnings": [f"It only says what is not wanted: {listed(refused)}."]}
        if not draft.stops:
            return {"keywords": self._without_marks(sentence)}
        spans = join_particulars(draft, sentence, spans)
        for span in spans:
            if action := _ACTIONS.get(span.role.partition(":")[0]):
                action(draft, span)
        apply_order(draft, spans)
        apply_times(draft, spans)
        notes = [
            f"{title}: {listed(dict.fromkeys(words))}."
            for title, words in (
                ("The data cannot tell, so this is unchecked", draft.unchecked),
                ("Not taken as a wish of its own, and ignored", list(self._passed_over(sentence, spans))),
            )
            if words
        ]
        wishes = [{"keyword": stop.keyword, **stop.fields} for stop in draft.stops]
        return {"keywords": wishes, **draft.options, "warnings": notes}

    def _as_plain_list(self, sentence: str) -> list[str] | None:
        """The keywords of a text that needs no reading: one word, one known phrase, or known phrases in a list."""
        if len(words := sentence.split()) < 2 and not re.search(r"\w[,;/+&|]\w", sentence):
            return [sentence] if any(map(str.isalnum, sentence)) or self._is_phrase(sentence) else []
        # If no place is both, "cafe with a terrace" is read by the model, and the terrace may go unchecked.
        if self._is_phrase(sentence) and (len(words) < 3 or self._context.meaning(sentence).accepted):
            return [sentence]
        parts = [part.strip() for part in re.split("[,;\n]", sentence) if part.strip()]
        # Side by side, two known words may be one wish, such as a "wine museum", if the similarity can read that.
        lists = [parts] if self._context.reads_phrases else [parts, [word.strip(",;") for word in words]]
        return next((each for each in lists if len(each) > 1 and all(map(self._is_phrase, each))), None)

    def _checked(self, span: Span) -> list[Span]:
        """Whatever the model says, a decimal is no time, and a label that follows a negation is not asked for."""
        if span.has_a_false_clock:
            return [span._replace(role="c:other")]
        words = span.text.split() if span.role == "w" else []
        at = next((at for at, word in enumerate(words) if is_negation(word)), len(words))
        wanted, refused = " ".join(words[:at]), " ".join(words[at + 1 :])
        if refused and self._is_phrase(refused) and not self._is_phrase(span.text):
            if not wanted:
                return [span._replace(text=refused, role="no")]
            if self._is_phrase(wanted):
                return [span._replace(text=wanted), span._replace(text=refused, role="no")]
        return [span]

    def _is_idle(self, span: Span) -> bool:
        """Whether this is a wish that the model only suspects, and that would find nothing."""
        if span.role != "w" or self._is_phrase(span.text):
            return False
        is_doubtful = not span.is_sure and self._context.reads_phrases and len(span.text) <= MAX_KEYWORD_LENGTH
        return all(map(is_filler, span.text.split())) or (is_doubtful and not self._context.meaning(span.text).accepted)

    def _without_marks(self, sentence: str) -> list[str]:
        """The keywords of a text in which the model sees no wish. It cannot know the data's own names and terms."""
        words, places = sentence.split(), self._context.places
        plain = [word.strip(",;.!?") for word in words[:_SOME_WORDS]]
        runs = (" ".join(plain[at : at + size]) for size in (4, 3, 2, 1) for at in range(len(plain) - size + 1))
        for run in (run for run in runs if not all(map(is_filler, run.split()))):
            if places.vocabulary.spelled(run) or (not run.islower() and len(places.named(run))):
                return [run]
        if all(map(is_filler, words)) or len(words) > _SOME_WORDS or len(sentence) > MAX_KEYWORD_LENGTH:
            return []
        return [sentence] if len(words) <= _FEW_WORDS or self._context.meaning(sentence).accepted else []

    def _is_phrase(self, text: str) -> bool:
        return len(text) <= MAX_KEYWORD_LENGTH and self._context.is_phrase(text)

    def _stops(self, sentence: str, spans: list[Span]) -> list[Stop]:
        stops: list[Stop] = []
        for span in (span for span in spans if span.role in ("w", "or")):
            last = stops[-1] if stops else None
            if last and self._is_phrase(whole := sentence[last.span.start : span.stop]):
                # The data knows better than the model that these words are one name or term.
                stops[-1] = Stop(whole, last.span._replace(stop=span.stop))
            elif last and span.role == "or":
                last.keyword += f" or {span.text}"
            else:
                stops += [Stop(keyword, span) for keyword in self._keywords(span.text)]
        return stops

    def _keywords(self, text: str) -> list[str]:
        """A similarity that knows only single terms is given the words of a wish that are terms, if any are."""
        if self._is_phrase(text):
            return [text]
        if self._context.reads_phrases:
            return self._listed_labels(text) or [text]
        return [word for word in text.split() if not is_filler(word) and self._is_phrase(word)] or [text]

    def _listed_labels(self, text: str) -> list[str]:
        """The labels that a wish lists, as "coffee and books" does, unless one kind of place serves them all."""
        parts = [part.strip() for part in BREAK.split(text)]
        if len(parts) < 2 or not all(map(self._is_phrase, parts)):
            return []
        terms = [{each.term for each in self._context.meaning(part).accepted} for part in parts]
        return [] if set.intersection(*terms) else parts

    def _passed_over(self, sentence: str, spans: list[Span]) -> Iterator[str]:
        """Landmarks, and the words of the context that the data has places for, which could have changed the answer."""
        yield from (span.text for span in spans if span.role == "near")
        vocabulary = self._context.places.vocabulary
        for word in WORD.finditer(sentence):
            is_marked = any(span.start <= word.start() < span.stop for span in spans)
            if not (is_marked or is_filler(word[0])) and fold(word[0]) and vocabulary.spelled(word[0]):
                yield word[0]

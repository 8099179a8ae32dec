"""Cards: dealing them to a hand or to the dealer, and turning them over."""

from msgspec import structs

from pitbook_domain.cards import HIDDEN, Card, could_be_same
from pitbook_domain.events import CardDealt, CardRevealed, HandEvent, RoundEvent
from pitbook_domain.round.betting import close_betting
from pitbook_domain.round.hands import MAX_CARDS, Hand
from pitbook_domain.round.play import Play
from pitbook_domain.round.shared import take_step


def masked(event: RoundEvent) -> RoundEvent:
    """An event as it may be seen while its round is open."""
    if isinstance(event, CardDealt) and event.face_down:
        # A card reader's `meta` may name the card too.
        return structs.replace(event, card=None, salt="", meta=None)
    return event


def deal(play: Play, event: CardDealt) -> None:
    card = event.card or HIDDEN
    if event.to == "dealer":
        _deal_to_dealer(play, event, card, event.face_down)
    elif event.boxes is not None:
        _deal_to_boxes(play, event, event.boxes)
    elif hand := play.hand_of(event):
        _deal_to_hand(play, event, hand, play.learned.get(event.id, card), event.face_down)


def reveal(play: Play, event: CardRevealed) -> None:
    if event.to == "dealer":
        _reveal_dealers(play, event)
    elif hand := play.hand_of(event):
        _reveal_players(play, event, hand)


def why_closed(play: Play, hand: Hand) -> str | None:
    """Why a hand may take no card, even if it asks."""
    if len(hand.cards) < 2:
        return None
    if hand.total > 21 or len(hand.cards) >= MAX_CARDS:
        return "bust"
    if hand.is_full:
        return "charlie"
    if hand.surrendered:
        return "surrendered"
    if hand.size and len(hand.cards) >= hand.size:
        return "one_card"
    if play.dealers_turn:
        return "dealers_turn"
    # Some feeds send a double's `stood` before its card.
    return "stood" if hand.stood and not hand.size else None


def _deal_to_boxes(play: Play, event: CardDealt, boxes: list[int]) -> None:
    play.common = play.common or len(boxes) > 1
    for box in boxes:
        own = structs.replace(event, box=box, boxes=None)
        if play.shared:
            take_step(play, own, deal)
        else:
            deal(play, own)


def _deal_to_hand(play: Play, event: HandEvent, hand: Hand, card: Card, face_down: bool) -> None:
    if not play.betting_closed:
        close_betting(play)
    box = play.boxes[event.box]
    if len(hand.cards) >= 2:
        closed = why_closed(play, hand)
        if closed is None and hand.total == 21 and hand.is_known and not hand.awaits_card:
            closed = "twenty_one"
        if closed:
            hand.set_aside += face_down
            play.flag("card_to_closed_hand", event.id, closed, **play.where(event))
            return
        box.acted = True
        play.played_on = play.played_on or event.id
        hand.is_full = len(hand.cards) + 1 == play.rules.charlie
    elif not hand.from_split:
        box.opening.append(card)
    if face_down:
        hand.face_down[len(hand.cards)] = event.id
    hand.cards.append(card)
    hand.asked = False
    hand.recount()


def _deal_to_dealer(play: Play, event: HandEvent, card: Card, face_down: bool) -> None:
    if not play.betting_closed:
        close_betting(play)
    dealer = play.dealer
    place = len(dealer.cards)
    if place >= MAX_CARDS:
        return
    if place > 1 or (place == 1 and dealer.up and play.rules.hole_card == "none" and not face_down):
        play.dealers_turn = True
    elif not face_down and dealer.up is None:
        dealer.up = card
    if face_down:
        dealer.face_down.append(place)
    dealer.cards.append(card)
    dealer.events.append(event.id)


def _reveal_dealers(play: Play, event: CardRevealed) -> None:
    dealer = play.dealer
    shows_up_card = dealer.up is None and not play.dealers_turn
    if dealer.face_down:
        place = dealer.face_down.pop(0)
        dealer.cards[place] = _turn_over(play, event, dealer.cards[place])
        if shows_up_card:
            dealer.up = dealer.cards[place]
    elif len(dealer.cards) < 2:
        _deal_to_dealer(play, event, event.card, face_down=False)
    else:
        _show_again(play, event, dealer.cards)
    play.dealers_turn = not shows_up_card


def _reveal_players(play: Play, event: CardRevealed, hand: Hand) -> None:
    if hand.face_down:
        place = min(hand.face_down)
        dealt_by = hand.face_down.pop(place)
        card = _turn_over(play, event, hand.cards[place])
        if card != hand.cards[place]:
            play.learned[dealt_by] = hand.cards[place] = card
            hand.recount()
    elif hand.set_aside:
        hand.set_aside -= 1
    elif hand.awaits_card:
        _deal_to_hand(play, event, hand, event.card, face_down=False)
    else:
        _show_again(play, event, hand.cards)


def _turn_over(play: Play, event: CardRevealed, dealt: Card) -> Card:
    """The better of a card's two readings. If they disagree, the round is held on the first."""
    if dealt == HIDDEN:
        return event.card
    if could_be_same(dealt, event.card):
        return max(dealt, event.card, key=len)
    play.hold("card_changed", event.id, "differs", dealt=dealt, card=event.card)
    return dealt


def _show_again(play: Play, event: CardRevealed, cards: list[Card]) -> None:
    if not any(could_be_same(card, event.card) for card in cards):
        play.hold("card_changed", event.id, "never_dealt", card=event.card)

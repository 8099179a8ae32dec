"""Puts the console's areas into the Flask app."""

from flask import Blueprint, Flask, Response, abort, request, send_from_directory, url_for
from flask_wtf.csrf import generate_csrf
from jinja2 import FileSystemLoader, PrefixLoader

from pitbook.console.frame import card_faces, clock, felt, formats, guard, links, refusals, wording
from pitbook.console.frame.area import CONSOLE, load_areas
from pitbook.console.frame.language import gettext_markup, language, language_names, ngettext_markup
from pitbook.console.frame.once import new_form_key
from pitbook.views.cards import spell_rank
from pitbook.words import Words
from pitbook_domain.cards import CARDS

_A_DAY = 24 * 3600


def install(app: Flask) -> None:
    areas = load_areas()
    folders = ["frame", *(area.name for area in areas)]
    console = Blueprint("console", __name__)
    console.jinja_loader = PrefixLoader(
        {name: FileSystemLoader(CONSOLE / name / "templates") for name in folders}
    )
    console.before_request(guard.admit)
    console.after_request(guard.add_headers)
    console.register_error_handler(Exception, refusals.answer_refusal)
    for area in areas:
        console.register_blueprint(area.blueprint)
    app.extensions["console"] = areas
    app.config.update(
        SESSION_COOKIE_NAME="pitbook_forms",
        SESSION_COOKIE_SAMESITE="Lax",
        # A form may stay open for a whole shift. Its token ends with the sign-in.
        WTF_CSRF_TIME_LIMIT=None,
    )
    app.register_blueprint(console)
    app.register_error_handler(404, refusals.answer_not_found)
    app.register_error_handler(405, refusals.answer_wrong_method)
    app.add_url_rule("/assets/cards/<card>.svg", "card", _card)
    app.add_url_rule(f"/assets/<any({', '.join(folders)}):area>/<name>", "asset", _asset)
    _teach_templates(app)


def _card(card: str) -> Response:
    if card != "back" and card not in CARDS:
        abort(404)
    letter = spell_rank(card[0], Words(request.args.get("lang", "")))
    response = Response(card_faces.back() if card == "back" else card_faces.face(card, letter))
    response.mimetype = "image/svg+xml"
    response.cache_control.max_age = _A_DAY
    return response


def _asset(area: str, name: str) -> Response:
    # Briefly, so that an upgrade's styles reach a console that is never closed.
    return send_from_directory(CONSOLE / area / "static", name, max_age=300)


def _asset_url(path: str) -> str:
    area, name = path.split("/")
    return url_for("asset", area=area, name=name)


def _teach_templates(app: Flask) -> None:
    templates = app.jinja_env
    templates.trim_blocks = templates.lstrip_blocks = True
    templates.filters.update({show.__name__: show for show in formats.FILTERS})
    templates.globals.update(
        _=gettext_markup,
        asset=_asset_url,
        bets_listed=felt.bets_listed,
        boxes_of=felt.boxes_of,
        can_open=links.can_open,
        can_send=links.can_send,
        casino=clock.casino,
        csrf_token=generate_csrf,
        current_entry=links.current_entry,
        has_role=links.has_role,
        here=links.here,
        language=language,
        language_names=language_names,
        menu=links.menu,
        new_form_key=new_form_key,
        ngettext=ngettext_markup,
        page_address=links.page_address,
        round_url=links.round_url,
        today=clock.today,
        wording=wording,
    )

"""examples/wallet.py, as a process, with a client generated from the OpenAPI document."""

import os
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing

from flask import request

from tests.support.generated_client import generate_client, serving
from tests.support.service import ROOT, until


def test_it_pays_each_bet_once_though_it_is_killed_between_paying_and_saving(
    app, feed, play, caller, amend, tmp_path
):
    play([event for name in "123" for event in feed.round(name, player=f"p-{name}")])
    # The feed still says that round 5 is due to p-0, who has no bet in it any more.
    misnamed = feed.round("5", player="p-0")
    play(misnamed)
    amend({"op": "replace", "event": misnamed[0]["id"], "with": {"player": "p-5"}}, round="5")
    nameless = feed.round("6")
    del nameless[0]["player"]
    play(nameless)
    paid, wallets = threading.Semaphore(1), []
    cashier, path = caller("cashier"), tmp_path / "wallet.db"

    def kill_at_the_second_payout(answer):
        if request.method == "POST" and len(wallets) == 1 and not paid.acquire(False):
            wallets[0].kill()
        return answer

    def credits():
        cashier.settle()
        with closing(sqlite3.connect(path)) as wallet:
            return wallet.execute("SELECT player, amount FROM credits ORDER BY 1").fetchall()

    def start():
        variables = os.environ | {"PITBOOK_TOKEN": cashier.token, "PYTHONPATH": str(tmp_path)}
        command = [sys.executable, ROOT / "examples" / "wallet.py", url, path]
        wallets.append(subprocess.Popen(command, env=variables | {"no_proxy": "*"}))
        return wallets[-1]

    at_the_desk = {"reference": "desk", "table": "BJ-1", "round": "3", "box": 1, "amount": "10"}
    assert cashier.post("/payouts", at_the_desk).status_code == 201
    app.after_request_funcs[None].append(kill_at_the_second_payout)
    generate_client(cashier.get("//openapi.json").json, tmp_path)
    with serving(app) as url:
        try:
            assert start().wait(120) == -9
            assert (credits(), len(cashier.all("/payouts", due="true"))) == ([], 3)
            start()
            caller("feed").send(feed.round("4", player="p-4"))
            until(lambda: len(credits()) >= 5 or wallets[-1].poll() is not None)
        finally:
            for wallet in wallets:
                wallet.kill()
                wallet.wait()
    assert credits() == [(f"p-{n}", "15.00" if n == 3 else "25.00") for n in range(1, 6)]
    paid_by_round = {bet["round"]: bet["paid"] for bet in cashier.all("/payouts")}
    assert paid_by_round == dict.fromkeys("12345", "25.00") | {"6": "0.00"}

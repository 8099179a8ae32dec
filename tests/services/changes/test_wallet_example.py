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
    app, feed, play, caller, tmp_path
):
    play([event for name in "123" for event in feed.round(name, player=f"p-{name}")])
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
            assert (credits(), len(cashier.all("/payouts", due="true"))) == ([], 1)
            start()
            caller("feed").send(feed.round("4", player="p-4"))
            until(lambda: len(credits()) >= 4 or wallets[-1].poll() is not None)
        finally:
            for wallet in wallets:
                wallet.kill()
                wallet.wait()
    assert credits() == [("p-1", "25.00"), ("p-2", "25.00"), ("p-3", "15.00"), ("p-4", "25.00")]
    assert [bet["paid"] for bet in cashier.all("/payouts")] == ["25.00"] * 4

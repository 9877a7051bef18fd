"""The worker for analyses. It is run on release 0.1.0's library, so it uses only public names."""

import os

from celery import Celery

import edcem

app = Celery("textbook", broker=os.environ["TEXTBOOK_REDIS"], backend=os.environ["TEXTBOOK_REDIS"])


@app.task(name="analysis")
def analysis(data, scheme):
    return edcem.analyse(edcem.evaluate(data, scheme)).document().to_dict()

from celery import chain
from flask import Flask, request
from marshmallow import Schema, ValidationError, fields

from benchmarks.textbook import tasks

app = Flask(__name__)


class EvaluationSchema(Schema):
    data = fields.List(fields.Dict(), required=True)
    scheme = fields.Dict(required=True)


@app.errorhandler(ValidationError)
def invalid(error):
    return {"errors": error.messages}, 422


@app.get("/healthz")
def health():
    return {}


@app.post("/evaluations")
def submit():
    job = EvaluationSchema().load(request.get_json())
    stages = chain(tasks.preprocessing.s(job["data"], job["scheme"]), tasks.training.s(), tasks.scoring.s())
    return {"id": stages.delay().id}, 202


@app.post("/analyses")
def submit_analysis():
    job = EvaluationSchema().load(request.get_json())
    return {"id": tasks.app.send_task("analysis", [job["data"], job["scheme"]], queue="analysis").id}, 202


@app.get("/jobs/<job_id>")
def show(job_id):
    job = tasks.app.AsyncResult(job_id)
    status = job.state
    return {"status": status, "result": job.result if status == "SUCCESS" else None}

from django.urls import path

from webapp.lab import data, lessons, views

urlpatterns = [
    path("", views.home, name="lab"),
    path("learn/", views.learn, name="lab_learn"),
    path("import/", views.import_model, name="lab_import"),
    path("compare/", views.compare, name="lab_compare"),
    path("intervene/", views.intervene, name="lab_intervene"),
    path("jobs/<slug:token>/", views.job, name="lab_job"),
    path("jobs/<slug:token>/status.json", data.status),
    path("lessons/<slug:slug>/", lessons.lesson, name="lab_lesson"),
    path("lessons/<slug:slug>/<int:number>/", lessons.lesson, name="lab_lesson"),
    path("models/<slug:name>/", views.explore, name="lab_model"),
    path("models/<slug:name>/report.json", data.report),
    path("models/<slug:name>/moments.json", data.moments),
    path("models/<slug:name>/decision.json", data.decision),
    path("models/<slug:name>/against/<slug:other>.json", data.difference),
    path("models/<slug:name>/export.<slug:kind>", data.download, name="lab_export"),
    path("models/<slug:name>/edit/", views.save_edit),
    path("models/<slug:name>/cost/", views.cost, name="lab_cost"),
    path("models/<slug:name>/play/", views.play, name="lab_play"),
    path("models/<slug:name>/share/", views.share, name="lab_share"),
    path("models/<slug:name>/delete/", views.delete, name="lab_delete"),
]

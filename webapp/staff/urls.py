from django.contrib import admin
from django.urls import path

from webapp.staff import views

urlpatterns = [
    path("first-run/<slug:token>/", views.first_run, name="first_run"),
    path("admin/status/", admin.site.admin_view(views.status), name="status"),
]

from django.contrib import admin
from django.urls import include, path

from webapp.work.health import healthz

admin.autodiscover()

urlpatterns = [
    path("", include("webapp.rooms.urls")),
    path("lab/", include("webapp.lab.urls")),
    path("", include("webapp.classes.urls")),
    path("", include("webapp.staff.urls")),
    path("healthz", healthz),
    path("admin/", admin.site.urls),
]

from django.http import HttpResponse
from django.urls import path

urlpatterns = [path("jobs/<slug:token>/", lambda request, token: HttpResponse(), name="lab_job")]

from django.contrib import admin

from webapp.experiments.models import Batch

admin.site.register(Batch)

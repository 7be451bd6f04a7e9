"""The service: settings, who may see what, stored data, jobs, the REST API and commands."""

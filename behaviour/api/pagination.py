from rest_framework.pagination import LimitOffsetPagination


class Pagination(LimitOffsetPagination):
    default_limit = 100
    max_limit = 1000


class RowPagination(LimitOffsetPagination):
    default_limit = 1000
    max_limit = 10_000

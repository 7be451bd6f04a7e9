from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, viewsets
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from behaviour.api.filters import ByProject
from behaviour.api.projects import METHODS
from behaviour.projects import people
from behaviour.projects.access import signed_in
from behaviour.projects.models import ApiToken, Invitation, Membership, Project


class MemberSerializer(serializers.ModelSerializer[Membership]):
    username = serializers.CharField(source="user.username", read_only=True)

    class Meta:
        model = Membership
        fields, read_only_fields = ["id", "project", "username", "role"], ["project"]


class Members(
    mixins.UpdateModelMixin, mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet[Membership]
):
    """Owners change roles and remove members. Anyone may remove herself."""

    queryset, serializer_class = Membership.objects.none(), MemberSerializer
    filterset_class, http_method_names = ByProject, METHODS

    def get_queryset(self) -> QuerySet[Membership]:
        projects = Project.objects.visible_to(signed_in(self.request))
        return Membership.objects.filter(project__in=projects).select_related("user")

    def perform_update(self, serializer: Any) -> None:
        role = serializer.validated_data.get("role", serializer.instance.role)
        people.change_role(signed_in(self.request), serializer.instance, role)

    def perform_destroy(self, instance: Membership) -> None:
        people.change_role(signed_in(self.request), instance, None)


class InvitationSerializer(serializers.ModelSerializer[Invitation]):
    project = serializers.UUIDField(source="project_id")

    class Meta:
        model = Invitation
        fields, read_only_fields = ["id", "project", "role", "expires"], ["expires"]


class NewInvitationSerializer(InvitationSerializer):
    link = serializers.CharField(read_only=True)

    class Meta(InvitationSerializer.Meta):
        fields = [*InvitationSerializer.Meta.fields, "link"]


class Invitations(
    mixins.ListModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet[Invitation]
):
    """Only owners make and withdraw them. The link is given once, and lets one person in."""

    queryset, serializer_class = Invitation.objects.none(), InvitationSerializer
    filterset_class = ByProject

    def get_queryset(self) -> QuerySet[Invitation]:
        projects = Project.objects.visible_to(signed_in(self.request))
        return people.open_invitations().filter(project__in=projects)

    @extend_schema(responses={201: NewInvitationSerializer})
    def create(self, request: Request) -> Response:
        form, user = self.get_serializer(data=request.data), signed_in(request)
        form.is_valid(raise_exception=True)
        sent = form.validated_data
        project = get_object_or_404(Project.objects.visible_to(user), pk=sent["project_id"])
        invitation, path = people.invite(user, project, sent["role"])
        link = {"link": request.build_absolute_uri(path)}
        return Response(self.get_serializer(invitation).data | link, status=201)

    def perform_destroy(self, instance: Invitation) -> None:
        people.withdraw(signed_in(self.request), instance)


class TokenSerializer(serializers.ModelSerializer[ApiToken]):
    class Meta:
        model = ApiToken
        fields = ["id", "name", "created"]


class Tokens(mixins.ListModelMixin, mixins.DestroyModelMixin, viewsets.GenericViewSet[ApiToken]):
    """Your own. A token cannot make another, so that revoking a leaked one is the end of it."""

    queryset, serializer_class = ApiToken.objects.none(), TokenSerializer

    def get_queryset(self) -> QuerySet[ApiToken]:
        return signed_in(self.request).api_tokens.all()

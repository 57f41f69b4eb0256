"""What the plugins send and read. Fields and values that are not known here are passed over."""

from typing import Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from copytrail.server.tables import Status, storable

Text = Annotated[str, AfterValidator(lambda text: storable(text)[:500])]
Flag = Annotated[bool | None, BeforeValidator(lambda value: None if value == "" else value)]


class Sent(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _without_blanks(cls, given: Any) -> Any:
        """PHP writes an empty object as a list, and what it lacks as null."""
        if isinstance(given, dict):
            return {
                name: value for name, value in given.items() if value is not None and value != []
            }
        return given


class Person(Sent):
    id: Text = ""
    given_name: Text = ""
    family_name: Text = ""


class Group(Sent):
    id: Text = ""
    name: Text = ""


class Metadata(Sent):
    owners: list[Person] = []
    group: Group = Field(default=Group(), description="An assignment. Each becomes a collection.")
    group_context: Group = Field(default=Group(), description="Its course or journal.")
    custom: Any = Field(default=None, description="Comes back in answers and webhooks.")


class NewSubmission(Sent):
    owner: Annotated[Text, Field(min_length=1)]
    title: Text = ""
    metadata: Metadata = Metadata()


class Indexing(Sent):
    add_to_index: Flag = Field(
        default=None, description="Without it, the text is no source for others."
    )


class Generation(Sent):
    auto_exclude_self_matching_scope: Text = Field(
        default="GROUP",
        description="Where the owner's own work is no source: ALL, GROUP_CONTEXT or GROUP.",
    )


class View(Sent):
    exclude_quotes: Flag = False
    exclude_bibliography: Flag = True
    exclude_small_matches: Annotated[
        int, BeforeValidator(lambda value: value or 0), Field(ge=0, le=10**6)
    ] = 0


class CheckRequest(Sent):
    indexing_settings: Indexing = Indexing()
    generation_settings: Generation = Generation()
    view_settings: View = View()


class Permissions(Sent):
    may_view_submission_full_source: Flag = None
    may_view_match_submission_info: Flag = None


class ViewerRequest(Sent):
    viewer_user_id: Text = ""
    viewer_default_permission_set: Text = Field(
        default="", description="Without a known role, the least access."
    )
    viewer_permissions: Permissions = Permissions()


class NewWebhook(Sent):
    url: Annotated[str, Field(max_length=2000)]
    signing_secret: Annotated[str, Field(min_length=1, max_length=2000, description="In base64.")]
    event_types: list[Text] = []
    allow_insecure: Flag = False


class Message(BaseModel):
    message: str


class SubmissionInfo(BaseModel):
    id: str
    owner: str
    title: str
    status: Status
    created_time: str
    error_code: str | None = None
    message: str | None = None
    metadata: dict[str, Any]


class CheckInfo(BaseModel):
    submission_id: str
    status: Status
    overall_match_percentage: int | None = None
    time_generated: str | None = None
    metadata: dict[str, Any]


class ViewerLink(BaseModel):
    viewer_url: str


class WebhookInfo(BaseModel):
    id: str
    url: str
    event_types: list[str]
    created_time: str


def errors(*statuses: int) -> dict[int | str, dict[str, Any]]:
    return {status: {"model": Message} for status in (400, 401, *statuses)}

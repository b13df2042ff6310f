"""Routes a skill's requests during one call to it, and notes what it could not be given."""

import re
from dataclasses import dataclass, replace
from urllib.parse import SplitResult, unquote, urlsplit

from skillsleuth.emulator.aws.messages import accept, signed_for
from skillsleuth.emulator.aws.secrets import SecretRequest, SecretStores, secret_request
from skillsleuth.emulator.aws.storage import Storage, is_storage
from skillsleuth.emulator.aws.sts import sts_reply
from skillsleuth.emulator.backend import HttpReply, HttpRequest
from skillsleuth.emulator.blame import judged
from skillsleuth.emulator.identity import (
    access_token,
    credential_in,
    holds_invented_token,
    token_gap,
)
from skillsleuth.emulator.services.alexa_apis import AlexaApis, json_body
from skillsleuth.emulator.services.inventing.inventor import Inventor
from skillsleuth.emulator.services.inventing.occasion import Occasion, occasion_of
from skillsleuth.emulator.services.inventing.wishes import Wishes
from skillsleuth.emulator.services.mishaps import befallen, texts_of, wishes_of
from skillsleuth.emulator.services.outbound import (
    Outbound,
    content_of,
    host_of,
    rests_on_invention,
    target_of,
    texts_kept_by,
)
from skillsleuth.emulator.services.purchases import INVENTED_PRODUCTS, product_gap
from skillsleuth.emulator.state import Json, User
from skillsleuth.files.json_shapes import as_text, dig
from skillsleuth.language.ssml import speech_parts
from skillsleuth.model.turn import (
    INVENTED_REPLY,
    TOO_MANY_CALLS,
    Fault,
    FaultCause,
    FaultKind,
    Part,
    Service,
    ServiceCall,
    Source,
    found_empty,
)
from skillsleuth.model.twist import mishap_in
from skillsleuth.net.recorded import NotSentError

_ALEXA_HOST = re.compile(r"api(\.\w+)?\.amazonalexa\.com")
_STS_HOST = re.compile(r"sts(\.[\w-]+)?\.amazonaws\.com")
_NUMBER = re.compile(r"\d+")
_PAGES, _MOST_REPEATS = 25, 100  # invented replies from one address in a turn
# A host skips the wait that follows a blocked call, and knows this one by its header.
_REFUSAL = HttpReply(
    403,
    {"content-type": "application/json", "x-skillsleuth-blocked": "1"},
    b'{"__type": "AccessDeniedException", "message": "blocked"}',
)


@dataclass(frozen=True, slots=True)
class Services:
    """`lacks_settings` means that some variable is unset or made up."""

    apis: AlexaApis
    storage: Storage
    outbound: Outbound
    secrets: SecretStores
    lacks_settings: bool = False
    inventor: Inventor | None = None


class RequestRouter:
    """`user` is updated as the skill writes. `gap` is the last thing we could not give it."""

    def __init__(self, services: Services, user: User, asked: Json | None = None) -> None:
        self._services = services
        self._asked = asked or {}  # Alexa's request, whose slots an invented reply may echo
        self.user = user
        self.calls: list[ServiceCall] = []
        self.faults: list[Fault] = []
        self.interim_speech: list[Part] = []
        self.invented = [token] if (token := access_token(user, "", services.apis.locale)) else []
        self.invented += texts_kept_by(user, services.apis.locale)
        self.gap = ""
        self._mishap = mishap_in(user.twists) if user.twists else None

    def serve(self, request: HttpRequest) -> HttpReply | None:
        try:
            url = urlsplit(request.url)
            host, _ = url.hostname or "", url.port
        except ValueError:
            return self._block(request, urlsplit("tcp://unknown"))
        outbound = self._services.outbound
        if reply := outbound.canned_reply(request):
            if _ALEXA_HOST.fullmatch(host) or is_storage(request, host):  # no mishap befalls these
                self.calls.append(_call(Service.OUTBOUND, request, url, reply))
                return reply
            return self._from_back_end(request, url, reply)
        if _ALEXA_HOST.fullmatch(host):
            return self._serve_api(request, url)
        if is_storage(request, host):
            return self._serve_storage(request, url)
        if _STS_HOST.fullmatch(host) or signed_for(request) == "sts":
            self.calls.append(ServiceCall(Service.STORAGE, request.method, target_of(url), 200))
            return sts_reply(request)
        is_real = outbound.is_allowed(url) and not (
            holds_invented_token(request, self.user)
            or rests_on_invention(request, self.calls, self.user, self._services.apis.locale)
        )
        if is_real and (reply := self._forward(request, url)):
            return self._from_back_end(request, url, reply)
        if asked := secret_request(request, url):
            return self._serve_secrets(asked)
        if sent := accept(request, url):
            content, target = content_of(url, request.body), target_of(url)
            self.calls.append(
                ServiceCall(
                    Service.OUTBOUND,
                    sent.operation,
                    target,
                    sent.reply.status,
                    content,
                    writes=True,
                    heeded=False,
                )
            )
            return sent.reply
        if url.scheme == "udp":  # nothing comes back, as from X-Ray's daemon or statsd
            request = replace(request, heeded=False)
        # A loop over pages ends at an empty one, and any other at a failure.
        page = _NUMBER.sub("", target_of(url))
        repeats = sum(_NUMBER.sub("", call.target) == page for call in self.calls)
        inventor = None if is_real or repeats > _MOST_REPEATS else self._services.inventor
        wishes = wishes_of(self.user.twists)
        wishes = replace(wishes, is_empty=True) if repeats % _PAGES == _PAGES - 1 else wishes
        if inventor and (made := inventor.invent(request, *self._setting(request, wishes))):
            self.invented += made.texts
            reply = self._from_back_end(request, url, made.reply, invented=True)
            self.calls[-1] = replace(self.calls[-1], variants=made.variants)
            return reply
        return self._block(request, url)

    def report(self, fault: Fault) -> None:
        if fault.kind is FaultKind.UNSUPPORTED:
            self.gap = fault.message
        earlier = self.user.session.gap if self.user.session else ""
        secrets_are_real = not self._services.secrets.invented
        is_mistake = fault.cause is FaultCause.MISTAKE
        fault = judged(fault, self.gap, earlier, secrets_are_real=secrets_are_real)
        if not is_mistake:
            products = self._services.apis.products
            fault = fault.after(token_gap(fault, self.user) or product_gap(fault, products))
        if fault not in self.faults:
            self.faults.append(fault)

    def _forward(self, request: HttpRequest, url: SplitResult) -> HttpReply | None:
        """A mishap is done to a reply that was recorded, and lets nothing out."""
        try:
            return self._services.outbound.forward(
                request, self.calls, may_send=self._mishap is None
            )
        except NotSentError as error:
            if error.is_over_limit:
                gap = f"a call to {host_of(url)}, past the limit on real calls"
                self._note_gap(FaultKind.UNSUPPORTED, TOO_MANY_CALLS, gap, heeded=request.heeded)
            return None

    def _from_back_end(
        self, request: HttpRequest, url: SplitResult, reply: HttpReply, *, invented: bool = False
    ) -> HttpReply | None:
        """Canned, forwarded or invented, each reply passes through here."""
        given = befallen(reply, self._mishap, invented=invented)
        self.invented += texts_of(self._mishap)
        call = replace(_call(Service.OUTBOUND, request, url, given), to_back_end=True)
        # An invented reply stores nothing, and counts for nothing unless it is read.
        heeded = request.heeded and (request.is_read or not invented)
        writes = call.writes and not invented
        call = replace(call, heeded=heeded, invented=invented, writes=writes)
        self.calls.append(replace(call, credential=credential_in(request)))
        if invented and heeded and self._mishap is None:
            self.gap = f"{INVENTED_REPLY} from {host_of(url)}"
        return given

    def _setting(self, request: HttpRequest, wishes: Wishes) -> tuple[Occasion, Wishes]:
        """The variants of a turn's replies are numbered on from one call to the next."""
        variant = max(wishes.variant - sum(call.variants for call in self.calls), 0)
        occasion = occasion_of(request.url, self._asked, self.user.now, self._services.apis.locale)
        return occasion, replace(wishes, variant=variant)

    def _stock(self, request: HttpRequest, call: ServiceCall, empty: HttpReply) -> HttpReply | None:
        """Content for storage that is empty here. No mishap befalls it."""
        inventor, wishes = self._services.inventor, Wishes(wishes_of(self.user.twists).variant)
        made = inventor and inventor.stock(
            request, call.target, empty, *self._setting(request, wishes)
        )
        if not made:
            return None
        self.invented += made.texts
        self.gap = f"{INVENTED_REPLY} from {call.target}"
        call = replace(call, status=made.reply.status, invented=True, variants=made.variants)
        self.calls.append(call)
        return made.reply

    def _serve_api(self, request: HttpRequest, url: SplitResult) -> HttpReply:
        result = self._services.apis.serve(request, unquote(url.path), self.user)
        if result is None:
            gap = f"a call to {target_of(url)}, which is not emulated"
            self._note_gap(FaultKind.UNSUPPORTED, "api", gap)
            self.calls.append(_call(Service.OUTBOUND, request, url, HttpReply(404)))
            return HttpReply(404)
        self.user = replace(self.user, account=result.account)
        if result.service is Service.PROGRESSIVE_RESPONSE:
            speech = as_text(dig(json_body(request), "directive.speech"))
            self.interim_speech += speech_parts(speech, Source.SPEECH, is_ssml=True)
        if result.service is Service.PURCHASES and not self._services.apis.products:
            gap = "a look-up of in-skill products, of which none is defined"
            self._note_gap(FaultKind.UNSUPPORTED, "products", gap)
        call = _call(result.service, request, url, result.reply)
        self.invented += result.invented
        # Products that the code names are as good as defined, but for their texts.
        ours = bool(result.invented) and any(p.guessed for p in self._services.apis.products)
        if ours:
            self.gap = INVENTED_PRODUCTS
        call = replace(call, permission=result.permission, invented=ours, refusal=result.refusal)
        self.calls.append(call)
        return result.reply

    def _serve_storage(self, request: HttpRequest, url: SplitResult) -> HttpReply:
        outcome = self._services.storage.serve(request, self.user.account.journal)
        self.user = replace(self.user, account=replace(self.user.account, journal=outcome.journal))
        gap = self.gap or (self.user.session.gap if self.user.session else "")
        if outcome.writes and gap.startswith(INVENTED_REPLY):  # later sessions may read it back
            self.user = replace(self.user, loading_gap=gap)
        method = request.headers.get("x-amz-target", request.method).rpartition(".")[2]
        sent = content_of(url, request.body) if outcome.writes else ""
        status, target = outcome.reply.status, outcome.target
        call = ServiceCall(Service.STORAGE, method, target, status, sent, writes=outcome.writes)
        if outcome.gap == found_empty(target) and (
            stocked := self._stock(request, call, outcome.reply)
        ):
            return stocked
        if outcome.gap:
            self._note_gap(FaultKind.UNSUPPORTED, "storage", outcome.gap)
        self.calls.append(call)
        return outcome.reply

    def _serve_secrets(self, asked: SecretRequest) -> HttpReply:
        """A call is recorded without its body, which may hold the secret."""
        outcome = self._services.secrets.serve(asked, self.user.account.secrets)
        self.user = replace(self.user, account=replace(self.user.account, secrets=outcome.written))
        for name in outcome.names:
            self.calls.append(ServiceCall(Service.STORAGE, asked.operation, name[:200], 200))
        if outcome.reply:
            return outcome.reply
        if path := as_text(asked.fields.get("Path")):
            gap = f"a read of the parameters under {path:.200}, of which [secrets] gives none"
            self._note_gap(FaultKind.UNSUPPORTED, "secrets", gap)
            return HttpReply.of_json({"Parameters": []})
        gap = f"{asked.operation:.80} of {asked.service}, which is not emulated"
        self._note_gap(FaultKind.UNSUPPORTED, "secrets", gap)
        return _REFUSAL

    def _block(self, request: HttpRequest, url: SplitResult) -> HttpReply | None:
        host = host_of(url)
        self._note_gap(FaultKind.BLOCKED, host, f"a blocked call to {host}", heeded=request.heeded)
        sent = content_of(url, request.body)
        call = ServiceCall(
            Service.OUTBOUND, request.method, target_of(url), sent=sent, heeded=request.heeded
        )
        self.calls.append(call)
        # The AWS SDKs would retry a dropped connection for many seconds, but not a refusal.
        if request.headers.get("authorization", "").startswith("AWS"):
            return _REFUSAL
        return None

    def _note_gap(self, kind: FaultKind, code: str, gap: str, *, heeded: bool = True) -> None:
        if heeded:
            self.gap = gap
        self.report(Fault(kind, code, gap, excuse="the emulator could not answer it"))


def _call(
    service: Service, request: HttpRequest, url: SplitResult, reply: HttpReply | None
) -> ServiceCall:
    status, sent = reply.status if reply else None, content_of(url, request.body)
    writes = request.method not in ("GET", "HEAD") and status is not None and status < 300
    return ServiceCall(service, request.method, target_of(url), status, sent, writes=writes)

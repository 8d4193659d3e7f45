"""What the words of a path, an operation or a label say about its effect."""

import re

_WORD = re.compile(r"[A-Z]+(?![a-z])|[^\W\d_][^\W\dA-Z_]*")


def listed(words: str) -> frozenset[str]:
    return frozenset(words.split())


# These change something wherever they stand.
CHANGING = listed(
    """delete del remove rm destroy purge wipe erase discard revoke unsubscribe toggle activate
    deactivate redeem reset clear save truncate flush regenerate
    löschen loeschen loschen entfernen speichern stornieren leeren supprimer effacer retirer ôter
    enregistrer vider eliminar borrar quitar guardar vaciar excluir apagar remover salvar elimina
    cancella rimuovi salva verwijderen verwijder opslaan usuń usun zapisz smazat radera slet poista
    sil hapus xóa удалить сохранить очистить видалити"""
)
# These are also the names of lists and pages, as in `/archive`, so they need a record to act on.
ACTING_ON_A_RECORD = listed(
    """archive unarchive like unlike follow unfollow publish unpublish block unblock star unstar pin
    unpin lock unlock vote upvote downvote cancel approve reject deny accept decline confirm verify
    complete finish close reopen resolve restore duplicate clone copy pay charge refund send resend
    enable disable done undo ship claim assign unassign join leave buy subscribe ban unban suspend
    hide move merge start stop pause resume restart run trigger execute retry flag favorite mark
    bookmark increment decrement increase decrease promote demote dismiss trash empty apply enroll
    reserve transfer rename renew touch void annuler valider cancelar aprobar annulla"""
)
# Doing one of these twice costs twice, or makes two.
DONE_EACH_TIME = listed(
    """pay payment charge refund buy purchase order reorder checkout transfer withdraw donate send
    resend duplicate clone copy"""
)
STEPS_OF_A_PURCHASE = listed("cart basket bag checkout warenkorb kasse panier carrito carrello")
# A dialog's button that has one of these only closes it.
DISMISSING = listed(
    "cancel close dismiss back no abbrechen schließen annuler fermer cancelar x times xmark"
)
RETRYING = listed("retry again reload refresh erneut nochmal réessayer reintentar riprova")
# A POST to one of these sets a record to the same, however often it is sent.
SETTING = listed("edit update save set change rename settings delete remove archive unarchive")
# In the path or the fields of a request, these say that it only tells what the user has done.
REPORTING = listed(
    """analytic track tracking event log metric telemetry collect capture beacon stat ping pixel
    impression view pageview click hit audit activity usage rum vital trace"""
)
# With nothing to act on, these only open a form.
OPENING = listed(
    """add create insert update set put post submit upload import invite register generate change
    hinzufügen hinzufuegen ajouter añadir agregar adicionar aggiungi toevoegen добавить"""
)
_CHANGING_WITHOUT_SPACES = re.compile("删除|刪除|移除|清空|保存|削除|삭제")

# These only ever ask.
_ASKING = listed("get fetch find describe retrieve lookup autocomplete suggest negotiate")
# These are also things that can be created, as in `POST /list` and `POST /search-history`.
_ASKING_AS_VERBS = listed("list search query count load")
_ASKING_AS_NOUNS = listed("search msearch lookup autocomplete suggest typeahead")
_KEEPING = listed("store log track record recent edit")  # As in `/log-search`.
_WHAT_IS_MARKED = listed("as all read unread done complete completed seen paid spam")


# A page may tell of a failure in any other words, so nothing follows from their absence.
_OF_A_FAILURE = re.compile(
    r"(?i)\b(errors?|erro|erreur|errore|fail(ed|ure)?|could ?n.?t|can.?not|unable|invalid|oops"
    r"|went wrong|fehler\w*|fehlgeschlagen|échec|impossible|falló|falha|fout|mislukt|błąd|ошибка)\b"
    r"|失败|失敗|错误|エラー|오류|실패"
)
_OF_NO_FAILURE = re.compile(r"(?i)\b(0|no|without) (errors?|fail\w+)|can.?(no)?t be undone")


def says_failure(text: str) -> bool:
    return bool(_OF_A_FAILURE.search(_OF_NO_FAILURE.sub("", text)))


def words_in(name: str) -> list[str]:
    """`getUser`, `get_user` and "Get user" have the same."""
    return [word.casefold() for word in _WORD.findall(name)]


def leading_words(name: str, most: int) -> list[str]:
    """Where a verb can stand: first, or last as in German. A longer name is a title or a slug."""
    words = words_in(name)
    return [*words[:1], *words[-1:]] if len(words) <= most else []


def says_change(name: str, most: int) -> bool:
    words = words_in(name)
    # A page that asks for a new password, or a flag such as `can_delete`.
    if "password" in words or words[:1] in (["can"], ["is"], ["include"], ["show"]):
        return False
    return (
        not CHANGING.isdisjoint(leading_words(name, most))
        or (words[:1] == ["mark"] and not _WHAT_IS_MARKED.isdisjoint(words))
        or bool(_CHANGING_WITHOUT_SPACES.search(name))
    )


def has_a_changing_verb(name: str) -> bool:
    """Also as in `findOrCreate`, `saved-search` and `get-started`."""
    stems = (
        stem for w in words_in(name) for stem in (w, w.removesuffix("d"), w.removesuffix("ed"))
    )
    return not (CHANGING | ACTING_ON_A_RECORD | OPENING | _KEEPING).isdisjoint(stems)


def operation_reads(name: str) -> bool:
    """Such as `GetUser`, `post.list` or `eth_getBalance`. Its verb comes after its namespace."""
    own = re.split(r"[./:]|^[a-z]+_(?=[a-z]+[A-Z])", name)[-1]
    first, *rest = words_in(own) or [""]
    if first == "batch" and rest:
        first, *rest = rest
    if not {"and", "or", "then"}.isdisjoint(rest):
        return False
    if first not in _ASKING_AS_VERBS:
        return first in _ASKING
    # `listDelete` deletes a list, and `countView` counts one more.
    is_a_noun = not (CHANGING | OPENING - {"post", "set"}).isdisjoint(rest)
    return not is_a_noun and (first != "count" or "".join(rest).endswith("s"))


def path_reads(before: str, name: str) -> bool:
    """`name` is a path's last segment, and `before` the one before that."""
    name = re.sub(r"\.(php|json|aspx?|ashx|do|action|cgi|jsp)$", "", name)
    if "." in name or name[:1].isupper() or before == "rpc":
        return operation_reads(name)
    words = words_in(name)
    if words == ["query"] or words[-2:] == ["run", "query"] or (before, name) == ("*", "queries"):
        return True
    if not words or has_a_changing_verb(name) or words_in(before)[:1] == ["saved"]:
        return False
    is_of_a_collection = words == ["list"] and before.isalpha() and before.endswith("s")
    searches_for_many = words[0] == "search" and "-" not in name and words[-1].endswith("s")
    asks = words[0] in _ASKING or words[-1] in _ASKING_AS_NOUNS or words[-1] == "get"
    return asks or is_of_a_collection or searches_for_many

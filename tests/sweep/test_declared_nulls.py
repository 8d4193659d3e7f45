import pytest

from z1py.sweep.schemas.declared import DeclaredNulls
from z1py.sweep.schemas.oddities import optional_paths

BED = {"id": 1, "title": "North", "note": "Dry", "size": 4, "place": "Wall", "createdAt": "May"}
INTERFACE = """export interface Bed {
  readonly id: number; // Not { null }.
  title: string;
  /** As in https://example.com */
  note:
    | string
    | null;
  size?: number;
  tags?: Array<string | null>;
  createdAt: string | null;
}"""
PRISMA = """model Bed {
  id        Int       @id @default(autoincrement())
  title     String    // Why?
  note      String?
  size      Int?      @default(1)
  createdAt DateTime?
  plants    Plant[]

  @@index([title])
}"""
DRIZZLE = """export const beds = sqliteTable("beds", {
  id: integer("id").primaryKey({ autoIncrement: true }),
  title: text("title", { length: 30 })
    .notNull(),
  note: text("note"),
  size: integer("size").default(1),
  place: requiredText("place"),
});"""
DECLARING = [
    ("types.ts", INTERFACE),
    ("types.ts", INTERFACE.replace("\n", "\r\n")),
    (
        "Bed.tsx",
        "function Row({ bed }: { bed: { id: number, title: string, note: null | string } })",
    ),
    (
        "bed.js",
        "z.object({ id: z.number(), title: z.string().max(3), note: z.string().nullable() })",
    ),
    ("schema.prisma", PRISMA),
    ("schema.ts", DRIZZLE),
]


def nullable(folder, files, reply=BED):
    for name, text in files:
        (folder / name).write_text(text, encoding="utf-8-sig", newline="")
    return optional_paths({"beds": [reply]}, None, DeclaredNulls(folder))


@pytest.mark.parametrize("file", DECLARING)
def test_a_field_may_be_null_if_the_project_declares_that(tmp_path, file):
    assert nullable(tmp_path, [file]) == ["beds.note"]


@pytest.mark.parametrize(
    "text",
    [
        "const bed = { id: 1, title: name, note: null };",
        "type Draft = { title: string; size: number; note: string | null };",
        "type Plant = { id: number; title: string; note: string | null; species: string };",
        "type Small = { id: number; note: string | null; other?: string };",
        INTERFACE + "type Listed = { id: number; title: string; note: string };",
    ],
)
def test_a_value_another_record_or_a_disagreement_declares_nothing(tmp_path, text):
    assert nullable(tmp_path, [("types.ts", text)]) == []


def test_a_reply_may_have_some_of_a_tables_columns_and_a_count(tmp_path):
    some = {"id": 1, "title": "North", "note": "Dry", "_count": 2}
    other = some | {"species": "Fern", "height": 3}

    assert nullable(tmp_path, [("schema.prisma", PRISMA)], some) == ["beds.note"]
    assert nullable(tmp_path, [], other) == []

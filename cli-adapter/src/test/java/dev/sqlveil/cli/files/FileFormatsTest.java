package dev.sqlveil.cli.files;

import static dev.sqlveil.cli.files.Folder.failure;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.sqlveil.database.GuardedDatabase;
import dev.sqlveil.database.QueryResult;
import dev.sqlveil.guard.Policy;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files as people save them give the right table, or the cause. */
class FileFormatsTest {
  private static final String CLEAN = "id,E-Mail Address,city\n1,canary-a,Oslo\n2,canary-b,Bern\n";
  private static final String LINES =
      """
      {"id": 1, "E-Mail Address": "canary-a", "city": "Oslo"}
      {"id": 2, "E-Mail Address": "canary-b", "city": "Bern"}
      """;
  private static final String BOM = "\uFEFF";

  @TempDir Path root;
  @AutoClose Folder folder;

  @BeforeEach
  void createFolder() throws IOException {
    folder = new Folder(root.resolve("year=2024; it's [1]"));
  }

  @Test
  void eachWayToSaveOneTableGivesThatTable() throws IOException, SQLException {
    String array = "[\n" + LINES.replaceFirst("\n", ",\n") + "]";
    String rows =
        "FROM (VALUES (1::BIGINT, 'canary-a', 'Oslo'), (2, 'canary-b', 'Bern'))"
            + " t(id, \"E-Mail Address\", city)";
    folder
        .write("clean.csv", CLEAN)
        .write("excel.CSV", BOM + CLEAN.replace(',', ';').replace("\n", "\r\n"))
        .write("tabs.tsv", CLEAN.replace(',', '\t'))
        .write("title.csv", "Customer export\n\n" + CLEAN)
        .write("padded title.csv", "Customer export,,\n,,\n\n" + CLEAN)
        .write("hint.csv", "sep=;\n" + CLEAN.replace(',', ';'))
        .write("empty rows.csv", "\n" + CLEAN.replace("Oslo\n", "Oslo\n\n,,\n") + ",,\n\n")
        .write("unnamed.csv", CLEAN.replace("\n", ",canary\n").replaceFirst("canary", ""))
        .write("quoted.csv", CLEAN.replaceAll("[^,\n]+", "\"$0\""))
        .write("b[1].csv", CLEAN)
        .write("b1.csv", CLEAN)
        .write("lines.jsonl", LINES)
        .write("windows.ndjson", BOM + LINES.replace("\n", "\r\n\r\n"))
        .write("array.json", array)
        .write("marked.json", BOM + array)
        .copy("packed.csv.gz", rows)
        .copy("columns.parquet", rows);
    GuardedDatabase files = folder.open();
    String expected = files.select("FROM clean").json();

    assertThat(expected).contains("[[1,\"<redacted>\",\"Oslo\"],[2,\"<redacted>\",\"Bern\"]]");
    assertThat(files.orient().files())
        .hasSize(17)
        .allSatisfy(
            file -> assertThat(files.select("FROM " + file.table()).json()).isEqualTo(expected));
  }

  @Test
  void aFileThatIsNoTableGivesItsCauseAndShowsNoneOfItsContent() throws IOException {
    Files.writeString(folder.path.resolve("latin.csv"), "id,name\n1,Léa canary\n", ISO_8859_1);
    Files.writeString(folder.path.resolve("wide.csv"), CLEAN, UTF_16);
    folder
        .write("fine.csv", CLEAN)
        .write("numbers.csv", "1,canary,Oslo\n2,canary-b,Bern\n")
        .write("words.csv", "Ada Canary,letmein,Oslo\nBo Dunn,hunter,Bern\n")
        .write("gap.csv", "Ada Canary,letmein,n/a\nBo Dunn,hunter,31\n")
        .write("lone.csv", "canary@example.com\nbo@example.com\n")
        .write("banner.csv", "Customer,Contact\nname,password\nAda,canary\n")
        .write("ragged.csv", CLEAN + "3,canary,Rome,extra\n4,canary,Riga\n")
        .write("total.csv", CLEAN + "canary total\n")
        .write("empty.csv", "")
        .write("broken.json", "{\"ssn\": \"canary\", ")
        .write("lists.json", "[[1, \"canary\"]]")
        .write("keyed.json", "{\"canary@example.com\": 1, \"id\": 2}")
        .write("logins.json", "{\"canary\": {\"pw\": 1}, \"bo\": {\"pw\": 2}}")
        .write("fake.parquet", "canary, and no more");
    Map<String, String> causes =
        Map.ofEntries(
            Map.entry("latin", "UTF-8"),
            Map.entry("wide", "UTF-8"),
            Map.entry("numbers", "no recognisable header"),
            Map.entry("words", "no recognisable header"),
            Map.entry("gap", "no recognisable header"),
            Map.entry("lone", "no recognisable header"),
            Map.entry("banner", "More than one"),
            Map.entry("ragged", "Line 4: A row has more or fewer cells"),
            Map.entry("total", "Line 4: A row has more or fewer cells"),
            Map.entry("empty", "empty"),
            Map.entry("broken", "not valid JSON"),
            Map.entry("lists", "not a list of JSON objects"),
            Map.entry("keyed", "keys look like values"),
            Map.entry("logins", "keys look like values"),
            Map.entry("fake", "not valid Parquet"));
    GuardedDatabase files = folder.open("", Policy.builder().mask("ragged.city").build());

    causes.forEach(
        (table, cause) ->
            assertThat(failure(files, "FROM " + table).json())
                .contains("unreadable_file", cause)
                .doesNotContainIgnoringCase("canary", root.toString()));
    assertThat(files.orient().json()).contains("ragged.csv").doesNotContainIgnoringCase("canary");
    assertThat(files.select("FROM fine").rowCount()).isEqualTo(2);
  }

  @Test
  void headersOverTextAloneAreKnownByTheirWordsOrByTheOwners() throws IOException {
    folder
        .write("staff.csv", "Full Name,Password,Mood\nAda,canary,calm\n")
        .write("contacts.csv", "Channel,Note\nemail,none\nphone,ask Ada\n")
        .write("years.csv", "country,2023,2024\nNorway,1.5,2.5\n")
        .write("birds.csv", "Genus,Plumage\nParus,yellow\n");
    GuardedDatabase files = folder.open();

    assertThat(files.select("SELECT password, mood FROM staff").rows())
        .containsExactly(List.of("<redacted>", "calm"));
    assertThat(files.select("FROM contacts").rowCount()).isEqualTo(2);
    assertThat(files.select("SELECT \"2024\" FROM years").json()).contains("[[2.5]]");
    assertThat(failure(files, "FROM birds")).hasMessageContaining("?header=");
    assertThat(folder.open("?header=bird*.csv", Policy.defaults()).select("FROM birds").rows())
        .containsExactly(List.of("Parus", "yellow"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "name,password\nAda,canary,new\nBo,canary-b,5\nCy,canary-c,6\n",
        "name,password,,\nAda,canary,x,new\nBo,canary-b,y,5\nCy,canary-c,z,6\n",
        "Ada,canary,unknown\nBo,canary-b,31\n",
        "Ada,canary,-\nBo,canary-b,31\n",
        "Ada,canary,A1234\nBo,canary-b,1234\n",
        "Ada,canary,Oslo,new\nBo,canary-b,Oslo,31\n",
        "Ada,canary,F,A\nBo,canary-b,M,B\n"
      })
  void aRowOfDataThatLooksALittleLikeAHeaderIsNone(String text) throws IOException {
    assertThat(failure(folder.write("t.csv", text).open(), "FROM t").json())
        .contains("no recognisable header")
        .doesNotContain("canary");
  }

  @ParameterizedTest
  @MethodSource
  void aGuessNeverAltersAValue(String file, String text, String rows) throws IOException {
    assertThat(folder.write(file, text).open().select("FROM t").json())
        .contains("\"rows\":" + rows.replace('`', '"'));
  }

  static Stream<Arguments> aGuessNeverAltersAValue() {
    return Stream.of(
        arguments("t.csv", "country,paid\nNO,TRUE\n", "[[`NO`,true]]"),
        arguments("t.csv", "code,part,version\n0x1F,12E3,1-2-3\n", "[[`0x1F`,`12E3`,`1-2-3`]]"),
        arguments("t.csv", "n,x\n9007199254740993,1e-05\n1.5,.5\n", "[[`9007199254740993`,1e-05]"),
        arguments("t.jsonl", "{\"id\": 12345678901234567890123}", "[[`12345678901234567890123`]]"),
        arguments("t.csv", "units;price\n1.500;1.25\n", "[[`1.500`,1.25]]"),
        arguments("t.csv", "id,word\n1,'tis\n2,boys'\n", "[[1,`'tis`],[2,`boys'`]]"),
        arguments("t.csv", "item;price, net\nnail;1,5\nbolt;2,5\n", "[[`nail`,1.5],[`bolt`,2.5]]"),
        arguments("t.tsv", "city, state\tid\nAustin, TX\t1\n", "[[`Austin, TX`,1]]"),
        arguments("t.csv", "\"a;b\",id\n\"x;y\",1\n", "[[`x;y`,1]]"),
        arguments("t.csv", ",price\n0,1.5\n", "[[1.5]]"));
  }

  @Test
  void anIdentifyingNumberIsMaskedThoughItLooksLikeAnyNumber() throws IOException {
    folder
        .write("a.csv", "passport,mobile,tax_id,customer\n123456789,4712345678.0,3,123456789\n")
        .write("b.jsonl", "{\"credit_card\": 4111111111111111, \"mobile\": 250}");

    assertThat(folder.open().select("FROM a, b").rows())
        .containsExactly(List.of("<redacted>", "<redacted>", 3L, 123456789L, "<redacted>", 250L));
  }

  @Test
  void aKeyOfAJsonColumnIsJudgedAsAFieldWouldBe() throws IOException {
    folder.write(
        "t.jsonl",
        """
        {"a": {"card": {"number": "canary"}}, "b": {"code": "canary"}, "c": {"order": {"number": 1}}}
        {"a": 0, "b": 0, "c": 0}
        """);

    assertThat(folder.open("", Policy.builder().mask("t.code").build()).select("FROM t").columns())
        .map(QueryResult.Column::masked)
        .containsExactly(true, true, false);
  }

  @Test
  void aSensitiveKeyAtAnyDepthMasksItsColumn() throws IOException, SQLException {
    folder
        .write(
            "people.jsonl",
            """
            {"id": 1, "kin": [{"ssn": 4711}], "mixed": {"iban": "canary"}, "size": {"cm": 180}, \
            "seen": {"canary@example.com": 1}}
            {"id": 2, "kin": [], "mixed": "none", "size": {"cm": 170}, "seen": null}
            """)
        .copy("maps.parquet", "SELECT MAP {'ssn': 'canary'} AS extra, MAP {'cm': 1} AS sizes");
    GuardedDatabase files = folder.open();
    QueryResult people = files.select("SELECT kin, mixed, size.cm, seen FROM people");
    QueryResult maps = files.select("FROM maps");

    assertThat(people.columns()).map(QueryResult.Column::masked).startsWith(true, true, false);
    assertThat(maps.rows()).containsExactly(List.of("<redacted>", "{cm=1}"));
    assertThat(people.json() + files.describe(List.of("people", "maps"), true).json())
        .doesNotContain("canary", "4711", root.toString());
  }

  @Test
  void numbersAndDatesAreReadRightOrLeftAsText() throws IOException {
    folder
        .write("german.csv", "id;price;day\n#1;19,75;01.02.2024\n")
        .write("either.csv", "id,day\n007,01/02/2024\n")
        .write("american.csv", "id,day\n1,01/02/2024\n2,01/31/2024\n")
        .write("dates.jsonl", "{\"id\": 1, \"either\": \"01-02-2024\", \"day\": \"2024-02-01\"}");
    GuardedDatabase files = folder.open();

    assertThat(files.select("FROM german").json()).contains("[[\"#1\",19.75,\"2024-02-01\"]]");
    assertThat(files.select("FROM either").json()).contains("[[\"007\",\"01/02/2024\"]]");
    assertThat(files.select("SELECT min(day) FROM american").json()).contains("2024-01-02");
    assertThat(files.select("SELECT either, day + 1 FROM dates").rows())
        .containsExactly(List.of("01-02-2024", "2024-02-02"));
  }

  @Test
  void emptyRowsAtTheEndOfALargeFileAreNotCounted() throws IOException {
    String row = "1," + "x".repeat(300) + "\r\n";
    folder.write("large.csv", "id,note\r\n" + row.repeat(30_000) + ",\r\n,\r\n");

    assertThat(folder.open().select("SELECT count(*) FROM large").rows())
        .containsExactly(List.of(30_000L));
  }

  @Test
  void nestedValuesOfALargeFileAreJudgedByAllItsRows() throws IOException {
    String row = "{\"a\":{\"n\":1},\"b\":{\"n\":1},\"note\":\"" + "x".repeat(300) + "\"}\n";
    folder.write(
        "large.jsonl", row.repeat(30_000) + "{\"a\":{\"n\":1.5},\"b\":{\"ssn\":\"canary\"}}");

    assertThat(folder.open().select("SELECT max(a.n), max(b.ssn) FROM large").json())
        .contains("[[1.5,\"<redacted>\"]]");
  }

  @Test
  void pastTheSampleOfALargeFileAMisfitIsAnErrorThatQuotesNoRow() throws IOException {
    String row = "1,1.5,2024-01-01,2024-01-01 10:00:00,0,123456789,x" + "x".repeat(300) + "\n";
    folder.write(
        "large.csv",
        "units,price,day,moment,code,ssn,note\n"
            + row.repeat(30_000)
            + "1.5,canary,2024-01-01 10:00:00,2024-01-01 10:00:00-02,007,canary,\"a, b\"\n");
    GuardedDatabase files = folder.open();

    assertThat(files.select("SELECT count(ssn), min(note) FROM large").rows())
        .containsExactly(List.of(30_001L, "a, b"));
    for (String column : List.of("units", "price", "day", "moment", "code")) {
      assertThat(failure(files, "SELECT max(" + column + ") FROM large").json())
          .contains("database_error", "does not fit the type")
          .doesNotContain("canary", "1.5", root.toString());
    }
    assertThat(
            folder
                .open("?sample=all", Policy.defaults())
                .select("SELECT max(units) FROM large")
                .json())
        .contains("[[1.5]]");
  }
}

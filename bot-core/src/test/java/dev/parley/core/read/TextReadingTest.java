package dev.parley.core.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.parley.core.history.FileType;
import dev.parley.core.history.FileType.Kind;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TextReadingTest {
  private static final String TABLE = "name,city,sum\nZoë,Köln,\"1,5\"\nAl,,2\n";
  private final Readings reader;

  TextReadingTest(@TempDir Path folder) {
    reader = new Readings(folder, Readings.USUAL);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "é",
        "ok",
        "日本",
        "👍\n",
        "MZ is Mozambique\n",
        "ID3 tags\n",
        "GIF89a is old\n",
        "see %PDF-1.4 in the header\n",
        "<h1>Title</h1>\n\n    code  stays\n",
        "<script>\nlet a = 1\n</script>\n",
        "page = '<html><body>'\n",
        "<svg xmlns=\"http://www.w3.org/2000/svg\"><g/></svg>",
        "\tint a;\n\tint b;\n\tint c;\n",
        "| a | b |\n|---|---|\n| 1 | 2 |\n",
        "Hi Bob, thanks\nSee you, Al\n",
        "12:00:01,120 INFO the server started\n12:00:02,340 WARN the disk is full\n",
        "\u001b[31mfailed\u001b[0m  \n\n\n"
      })
  void textStaysExactlyAsWritten(String text) throws Exception {
    assertThat(reader.type(text.getBytes(UTF_8)).kind()).isEqualTo(Kind.TEXT);
    assertThat(reader.text(text.getBytes(UTF_8))).isEqualTo(text);
  }

  @Test
  void lineEndsAreSettledAndNoPageCanBeForged() throws Exception {
    assertThat(reader.text("a\r\nb\rc\fpage 9".getBytes(UTF_8))).isEqualTo("a\nb\nc\npage 9");
  }

  @Test
  void aLetterIsNotSplitBetweenBuffers() throws Exception {
    String text = "a" + "👍".repeat(20_000);
    assertThat(reader.text(text.getBytes(UTF_8))).isEqualTo(text);
  }

  @ParameterizedTest
  @CsvSource({
    "UTF-8, true",
    "UTF-16LE, true",
    "UTF-16BE, true",
    "UTF-16LE, false",
    "UTF-16BE, false"
  })
  void f29ATableFromWindowsReadsAsTheCleanOne(Charset charset, boolean marked) throws Exception {
    for (String separator : List.of(";", "\t", "|")) {
      String saved = "name;city;sum\r\nZoë;Köln;1,5\r\nAl;;2\r\n".replace(";", separator);
      byte[] bytes = ((marked ? "\uFEFF" : "") + saved).getBytes(charset);
      assertThat(reader.type(bytes)).isEqualTo(new FileType(Kind.TABLE, "text/csv", ".csv", 0));
      assertThat(reader.text(bytes)).isEqualTo(TABLE);
    }
  }

  @Test
  void aSheetWithEmptyOuterColumnsIsATable() throws Exception {
    assertThat(reader.text(";Q1;Q2;\r\nx;1;2;\r\ny;3;4;\r\n".getBytes(UTF_8)))
        .isEqualTo(",Q1,Q2,\nx,1,2,\ny,3,4,\n");
  }

  @Test
  void aWebPageKeepsItsColumnsAndItsChoicesApart() throws Exception {
    String page =
        """
        <html><body><table><tr><th>a<th>b<th>c<tr><td colspan=2>sum<td>3</table>
        <select><option>1<option>2</select>
        """;

    assertThat(reader.text(page.getBytes(UTF_8))).isEqualTo("a | b | c\nsum |  | 3\n1\n2\n");
  }

  @Test
  void aTitleIsKeptAndExcelsHintIsNot() throws Exception {
    String rows = "name;city;sum\nZoë;Köln;1,5\nAl;;2\n";
    assertThat(reader.text(("Sales\n\n" + rows).getBytes(UTF_8))).isEqualTo("Sales\n\n" + TABLE);
    assertThat(reader.text(("sep=;\n" + rows).getBytes(UTF_8))).isEqualTo(TABLE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "Shift_JIS | 山田太郎,東京",
        "Shift_JIS | 商品ID,顧客ID,注文No",
        "Shift_JIS | ID番号,URL一覧",
        "GB18030 | 张伟,北京",
        "GB18030 | 用户ID,订单ID,商品SKU",
        "windows-1252 | Müller,Straße",
        "windows-1252 | £5,20°C",
        "windows-1251 | Иван,Москва"
      })
  void f29DecodesALegacyEncodingHoweverLateItShows(Charset charset, String row) throws Exception {
    for (int plainRows : List.of(0, 20_000)) {
      String table = "name,city\n" + "Al,Rome\n".repeat(plainRows) + row + "\n";
      assertThat(reader.text(table.getBytes(charset))).isEqualTo(table);
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "a,b\nFrançois,crème brûlée\n",
        "name,sum\r\nLigação,0\r\nsmåøer,1\r\n", // Tika takes these accents for Cyrillic
        "name,sum\r\nHauçá,0\r\n" // and these for Hebrew
      })
  void f29RefusesAnEncodingThatIsInDoubt(String table) throws Exception {
    assertThat(reader.refusal(table.getBytes("windows-1252"))).endsWith("save it as UTF-8");
  }

  @Test
  void ofTheLatinEncodingsOnlyTheWesternIsBelieved() throws Exception {
    String french =
        """
        Le paramètre « durée » n'a pas été défini
        Échec de la mise à jour du répertoire
        La clé doit être créée après le contrôle
        """;
    String polish =
        """
        Nie można odczytać pliku, ponieważ wystąpił błąd
        Hasło zostało zmienione, proszę zalogować się później
        Ścieżka do źródła jest nieprawidłowa
        Połączenie zakończono, ustawień nie udało się zapisać
        """;

    assertThat(reader.text(french.getBytes("windows-1252"))).isEqualTo(french);
    assertThat(reader.refusal(polish.getBytes("windows-1250"))).endsWith("save it as UTF-8");
  }

  @Test
  void aStrayByteInUtf8SpoilsOnlyItself() throws Exception {
    byte[] log = "?? 日本語のログです。\n".getBytes(UTF_8);
    Arrays.fill(log, 0, 2, (byte) 0xFF);
    assertThat(reader.text(log)).isEqualTo("\uFFFD\uFFFD 日本語のログです。\n");
  }

  @Test
  void f28ASignInPageIsHtml() throws Exception {
    byte[] page = "<!DOCTYPE html><html><body>Sign in</body></html>".getBytes(UTF_8);
    assertThat(reader.type(page)).isEqualTo(new FileType(Kind.DOCUMENT, "text/html", ".html", 0));
  }

  @Test
  void aWebPageGivesWhatItShows() throws Exception {
    String page =
        """
        <html><head><title>Menu</title><style>p {}</style></head><body>Soup <b>of</b>
        the d<i>a</i>y<div>Fish &amp; chips<p>Tea</p>Cake<script>secret()</script></div>
        <table><tr><th>a<th>b<tr><td>1<td><p>2<p>3</table><pre>x
          y</pre>Bye<br>now
        """;
    assertThat(reader.text(page.getBytes(UTF_8)))
        .isEqualTo(
            "Menu\nSoup of the day\nFish & chips\nTea\nCake\na | b\n1 | 2 3\nx\n  y\nBye\nnow\n");
  }
}

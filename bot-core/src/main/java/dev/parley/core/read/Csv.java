package dev.parley.core.read;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.StringReader;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.tika.detect.EncodingResult;
import org.apache.tika.exception.TikaException;
import org.apache.tika.io.TikaInputStream;
import org.apache.tika.metadata.Metadata;
import org.apache.tika.parser.ParseContext;
import org.apache.tika.parser.csv.TextAndCSVConfig;
import org.apache.tika.parser.csv.TextAndCSVParser;
import org.jspecify.annotations.Nullable;
import org.xml.sax.SAXException;
import org.xml.sax.helpers.DefaultHandler;

/** Tables in plain text. Whatever separated their cells, they are written with commas. */
final class Csv {
  private static final int MOST_TITLE_LINES = 5;
  private static final int SAMPLE_LINES = 60;
  private static final String EXCELS_HINT = "sep=";
  private static final Pattern NEEDS_QUOTES = Pattern.compile("[,\"\r\n]");
  private static final Pattern SHORT_NAME = Pattern.compile("\\S+( \\S+){0,2}");

  private Csv() {}

  /** Tika takes a table under a title for prose, so it is asked again from each next line. */
  static Optional<Character> separator(String head) throws IOException {
    List<String> lines = head.lines().filter(line -> !line.isBlank()).limit(SAMPLE_LINES).toList();
    // Under a title it takes three rows, or the last two lines of any short text might do.
    for (int title = 0; title <= Math.clamp(lines.size() - 3, 0, MOST_TITLE_LINES); title++) {
      String rows = String.join("\n", lines.subList(title, lines.size())) + "\n";
      Character separator = suggest(rows);
      if (separator != null && isTable(rows, separator)) {
        return Optional.of(separator);
      }
    }
    return Optional.empty();
  }

  static void write(PlainText text, TextOut out) throws IOException {
    String head = text.head();
    char separator = separator(head).orElse(',');
    if (separator == ',' && !head.startsWith(EXCELS_HINT)) {
      text.copyTo(out);
      return;
    }
    try (CSVParser rows = format(separator).parse(text.open())) {
      for (CSVRecord row : rows) {
        if (row.getRecordNumber() > 1 || !row.get(0).equals(EXCELS_HINT)) {
          out.write(row.stream().map(Csv::cell).collect(joining(",", "", "\n")));
        }
      }
    }
  }

  static String cell(String value) {
    return NEEDS_QUOTES.matcher(value).find() ? '"' + value.replace("\"", "\"\"") + '"' : value;
  }

  private static @Nullable Character suggest(String rows) throws IOException {
    TextAndCSVConfig config = new TextAndCSVConfig();
    // Its own bar takes eleven rows to clear, and it weighs no fewer than three.
    config.setMinConfidence(0.01);
    ParseContext context = new ParseContext();
    context.set(TextAndCSVConfig.class, config);
    Metadata found = new Metadata();
    try (TikaInputStream in = TikaInputStream.get(rows.repeat(2).getBytes(UTF_8))) {
      new TextAndCSVParser((_, _, _) -> List.of(new EncodingResult(UTF_8, 1)))
          .parse(in, new DefaultHandler(), found, context);
    } catch (TikaException | SAXException _) {
      // The sample ended within a cell; the separator is known by then.
    }
    return config.getNameToDelimiterMap().get(found.get(TextAndCSVParser.DELIMITER_PROPERTY));
  }

  /** Prose, logs and code have commas and tabs too, but no header with rows of its width. */
  private static boolean isTable(String sample, char separator) throws IOException {
    List<CSVRecord> rows = format(separator).parse(new StringReader(sample)).getRecords();
    List<String> header = rows.getFirst().toList();
    List<String> names = header.stream().filter(name -> !name.isBlank()).toList();
    boolean named =
        names.size() > 2
            || (names.size() == 2 && names.stream().allMatch(SHORT_NAME.asMatchPredicate()));
    boolean markdown =
        separator == '|' && header.getFirst().isBlank() && header.getLast().isBlank();
    long even = rows.stream().filter(row -> row.size() == header.size()).count();
    return named && !markdown && even >= 2 && even * 4 >= rows.size() * 3L;
  }

  private static CSVFormat format(char separator) {
    return CSVFormat.EXCEL
        .builder()
        .setDelimiter(separator)
        .setLenientEof(true)
        .setTrailingData(true)
        .get();
  }
}

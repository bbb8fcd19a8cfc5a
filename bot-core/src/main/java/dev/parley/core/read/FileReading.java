package dev.parley.core.read;

import dev.parley.core.config.FileLimits;
import dev.parley.core.history.FileType;
import dev.parley.core.time.Time;
import java.nio.file.Path;
import java.util.concurrent.Callable;

/** Reads files that anyone may have made. Safe for any thread. */
public final class FileReading {
  /** Starts the line that begins a page, a slide or a sheet, and stands nowhere else in a text. */
  public static final char PAGE = '\f';

  private final Bounds bounds;
  private final Workers workers;

  public FileReading(FileLimits limits, Time time) {
    this.bounds = new Bounds(limits);
    this.workers = new Workers(limits.readingTime(), time);
  }

  /** Judges a file by its bytes, and quickly refuses one that is plainly of no use. */
  public FileType identify(Path file) throws UnreadableException, InterruptedException {
    FileType type = workers.light(() -> Types.of(file, bounds));
    if (type.kind() != FileType.Kind.PDF) {
      return type;
    }
    int pages = workers.heavy(file, () -> Pdfs.pages(file, bounds));
    return new FileType(type.kind(), type.mediaType(), type.extension(), pages);
  }

  /**
   * Writes the text of a file that has any, as UTF-8 with line feeds. Each page, slide or sheet
   * begins with a line of {@link #PAGE} and its label, such as "page 3" or "sheet Sales". A table's
   * rows are separated by commas, whatever the file used. A refusal leaves no {@code target}.
   */
  public void writeText(Path file, FileType type, Path target)
      throws UnreadableException, InterruptedException {
    try (Output output = new Output(target)) {
      Callable<Path> work =
          () -> {
            TextOut out = new TextOut(output, bounds);
            extract(file, type, out);
            out.finish();
            return target;
          };
      if (type.mediaType().startsWith("text/") || type.kind() == FileType.Kind.DATA) {
        workers.light(work);
      } else {
        workers.heavy(file, work);
      }
      output.keep();
    }
  }

  /** Writes an image as a PNG or a JPEG that a model takes, scaled down if it is huge. */
  public void writePicture(Path file, FileType type, Path target)
      throws UnreadableException, InterruptedException {
    try (Output output = new Output(target)) {
      workers.heavy(
          file,
          () -> {
            output.write(Pictures.fit(file, type.mediaType(), bounds));
            return target;
          });
      output.keep();
    }
  }

  private void extract(Path file, FileType type, TextOut out) throws Exception {
    switch (type.kind()) {
      case TEXT, DATA -> PlainText.of(file).copyTo(out);
      case PDF -> Pdfs.write(file, bounds, out);
      case TABLE, DOCUMENT -> {
        switch (type.extension()) {
          case ".csv" -> Csv.write(PlainText.of(file), out);
          case ".html" -> Html.write(PlainText.of(file), new Layout(out, false));
          case ".odt", ".odp", ".ods" -> OpenDocuments.write(file, type, out);
          default -> OfficeFiles.write(file, type, out);
        }
      }
      case IMAGE, PACKED, AUDIO -> throw Refusal.noText();
    }
  }
}

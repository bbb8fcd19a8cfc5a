package dev.parley.fakes;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Files that are slow to make, such as a migrated database. They are made once, and copied. */
public final class FolderTemplate {
  private final Map<Path, byte[]> files = new HashMap<>();

  /** {@code fill} writes the files straight into the folder that it is given, and closes them. */
  public FolderTemplate(Consumer<Path> fill) {
    try {
      Path folder = Files.createTempDirectory("template");
      fill.accept(folder);
      try (Stream<Path> made = Files.list(folder)) {
        for (Path file : made.toList()) {
          files.put(folder.relativize(file), Files.readAllBytes(file));
          Files.delete(file);
        }
      }
      Files.delete(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Leaves alone each file that the folder has already. */
  public void copyTo(Path folder) {
    try {
      Files.createDirectories(folder);
      for (Map.Entry<Path, byte[]> file : files.entrySet()) {
        Path copy = folder.resolve(file.getKey());
        if (Files.notExists(copy)) {
          Files.write(copy, file.getValue());
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

package dev.parley.core.file;

import dev.parley.core.history.Step;
import dev.parley.core.history.StoredFile;
import dev.parley.core.history.Turn;
import dev.parley.core.model.HostedTools;
import dev.parley.core.model.ModelRequest.Part;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A conversation's files, ready for a request.
 *
 * @param standing for the files that belong to no message in sight: the persona's, and old turns'
 * @param parts for the others
 * @param indexed whether the model needs {@code search_files} and {@code read_file}
 * @param problems the files that have only now turned out to be of no use
 */
public record Prepared(
    List<Part> standing,
    Map<Key, List<Part>> parts,
    HostedTools tools,
    boolean indexed,
    List<Step.FileProblem> problems) {

  /** A file in one turn. */
  record Key(long turn, StoredFile file) {}

  /** What stands for these files of a turn. */
  public List<Part> partsOf(Turn turn, List<StoredFile> files) {
    return files.isEmpty()
        ? List.of()
        : files.stream()
            .flatMap(file -> parts.getOrDefault(new Key(turn.id(), file), List.of()).stream())
            .toList();
  }

  public boolean hasImages() {
    return Stream.concat(standing.stream(), parts.values().stream().flatMap(List::stream))
        .anyMatch(Part.Image.class::isInstance);
  }
}

package dev.parley.core.file;

import dev.parley.core.config.FileStamp;
import dev.parley.core.history.StoredFile;
import dev.parley.core.read.UnreadableException;
import dev.parley.core.text.Texts;
import dev.parley.core.time.Time;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A persona's own files, read again whenever they have changed. Safe for any thread. */
final class PersonaFiles {
  /** How soon a file that could not be used is tried again, since the cause may have passed. */
  static final Duration RETRY = Duration.ofHours(1);

  /** Well within {@link Claims#STANDING}. */
  private static final Duration RENEW = Duration.ofDays(1);

  private static final Logger LOG = LoggerFactory.getLogger(PersonaFiles.class);
  private static final int MAX_FILES = 200;
  private static final int MAX_DEPTH = 10;

  private final List<Path> paths;
  private final FileStore store;
  private final Time time;
  private final Lock lock = new ReentrantLock();
  private Map<Seen, Taken> taken = Map.of();
  private boolean mayHaveOutdated;
  private volatile List<StoredFile> latest = List.of();

  private record Seen(Path file, FileStamp stamp) {}

  /**
   * @param file null if it could not be taken in
   * @param usable false if the file itself seems to be at fault
   * @param due when it is looked at again, even if it has not changed
   */
  private record Taken(@Nullable StoredFile file, boolean usable, Instant due) {}

  /** Deletes the copies of all but these digests, and says whether they are gone. */
  interface Dropper {
    boolean dropAllBut(List<String> digests) throws InterruptedException;
  }

  PersonaFiles(List<Path> paths, FileStore store, Time time) {
    this.paths = paths;
    this.store = store;
    this.time = time;
  }

  /** Names these files at the provider. Another persona's are not ours to delete. */
  String owner() {
    return "persona " + Texts.digest(paths.toString(), 12);
  }

  /** The files as they were at the last {@link #refresh}. */
  List<StoredFile> latest() {
    return latest;
  }

  /** Looks at the files again. */
  void refresh() throws InterruptedException {
    if (paths.isEmpty()) {
      return;
    }
    lock.lockInterruptibly();
    try {
      List<Seen> present = scan();
      if (!taken.keySet().equals(Set.copyOf(present))) {
        mayHaveOutdated = true;
        if (present.size() == MAX_FILES) {
          LOG.warn("A persona takes {} files, and any beyond those are left out", MAX_FILES);
        }
      }
      Map<Seen, Taken> now = new LinkedHashMap<>();
      for (Seen seen : present) {
        now.put(seen, current(seen));
      }
      taken = now;
      publish();
    } catch (IOException | UncheckedIOException e) {
      LOG.warn("The persona's files stay as they were, as they cannot be listed: {}", e.toString());
    } finally {
      lock.unlock();
    }
  }

  /**
   * After a change, has the copies of earlier versions deleted, until that works. It waits while a
   * file cannot be opened, as any copy may be that file's.
   */
  void dropOutdated(Dropper dropper) throws InterruptedException {
    lock.lockInterruptibly();
    try {
      if (mayHaveOutdated
          && taken.values().stream().noneMatch(each -> each.usable && each.file == null)) {
        mayHaveOutdated =
            !dropper.dropAllBut(
                taken.values().stream()
                    .flatMap(each -> Stream.ofNullable(each.file))
                    .map(StoredFile::digest)
                    .toList());
      }
    } finally {
      lock.unlock();
    }
  }

  /** Leaves out for a while a file that has turned out to be of no use, unless only for now. */
  void reject(StoredFile file, String problem) {
    LOG.warn("The persona's file {} is left out: {}", file.name(), problem);
    if (UnreadableException.mayPass(problem)) {
      return;
    }
    lock.lock();
    try {
      Taken rejected = new Taken(file, false, time.instant().plus(RETRY));
      taken.replaceAll((_, each) -> file.equals(each.file) ? rejected : each);
      publish();
    } finally {
      lock.unlock();
    }
  }

  private void publish() {
    latest =
        taken.values().stream()
            .filter(Taken::usable)
            .flatMap(each -> Stream.ofNullable(each.file))
            .toList();
  }

  private List<Seen> scan() throws IOException {
    List<Seen> present = new ArrayList<>();
    for (Path root : paths) {
      try (Stream<Path> files = Files.walk(root, MAX_DEPTH, FileVisitOption.FOLLOW_LINKS)) {
        files
            .filter(file -> !isHidden(root.relativize(file)))
            .sorted()
            .forEach(
                file -> FileStamp.of(file).ifPresent(stamp -> present.add(new Seen(file, stamp))));
      }
    }
    return present.stream().distinct().limit(MAX_FILES).toList();
  }

  private static boolean isHidden(Path within) {
    return StreamSupport.stream(within.spliterator(), false)
        .anyMatch(name -> name.toString().startsWith("."));
  }

  private Taken current(Seen seen) throws InterruptedException {
    Instant now = time.instant();
    Taken known = taken.get(seen);
    if (known != null && known.due.isAfter(now)) {
      return known;
    }
    if (known != null && known.file != null && store.renewStanding(known.file)) {
      return new Taken(known.file, true, now.plus(RENEW));
    }
    try (InputStream content = Files.newInputStream(seen.file)) {
      String name = String.valueOf(seen.file.getFileName());
      return new Taken(store.takeStanding(name, content), true, now.plus(RENEW));
    } catch (UnreadableException e) {
      LOG.warn("The persona's file {} is left out: {}", seen.file, e.getMessage());
      return new Taken(null, false, now.plus(RETRY));
    } catch (IOException e) {
      // A full disk or a stop says nothing of the file, so the next request tries again.
      LOG.warn("The persona's file {} is left out for now: {}", seen.file, e.toString());
      return new Taken(null, true, now);
    }
  }
}

package dev.parley.core.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.apache.tika.detect.EncodingResult;
import org.apache.tika.ml.chardetect.MojibusterEncodingDetector;

/**
 * Asks Tika for the encoding of text that is not UTF-8. Its answer alone would misread some of what
 * Excel saves as Windows-1252, so one that cannot be told from that is refused.
 */
final class Encodings {
  private static final MojibusterEncodingDetector TIKA = load();
  private static final Charset WESTERN = Charset.forName("windows-1252");
  private static final int SAMPLE = 16_384;
  private static final int WINDOW = 1 << 20;

  /** A misread accent lies within a Latin word, so it takes a whole word in another script. */
  private static final Pattern FOREIGN_WORD =
      Pattern.compile("(?<!\\p{L})[\\p{L}&&\\P{IsLatin}]{2,}+(?!\\p{L})");

  /** Chinese and Japanese join Latin words with no space, so there Tika's confidence decides. */
  private static final Pattern UNSPACED =
      Pattern.compile("[\\p{IsHan}\\p{IsHiragana}\\p{IsKatakana}\\p{IsHangul}]{2}");

  private static final float SURE = 0.5f;

  /** Tika goes by letters, and takes a list of prices or temperatures for Chinese. */
  private static final Pattern ONLY_WESTERN_SIGNS =
      Pattern.compile("[\\p{ASCII}\\xA0€£°µ²§©®‘’“”–—…•é]*+");

  private Encodings() {}

  /** For UTF-16 or UTF-32 without a byte-order mark. */
  static Charset ofWide(byte[] head) {
    return TIKA.detect(head).getFirst().getCharset();
  }

  static Charset ofLegacy(Path file) throws IOException {
    byte[] sample = linesBeyondAscii(file);
    String asUtf8 = new String(sample, UTF_8);
    long strays = asUtf8.chars().filter(letter -> letter == '\uFFFD').count();
    if (beyondAscii(asUtf8) >= 4 * strays) {
      return UTF_8;
    }
    String western = new String(sample, WESTERN);
    if (ONLY_WESTERN_SIGNS.matcher(western).matches()) {
      return WESTERN;
    }
    EncodingResult found = TIKA.detect(sample).getFirst();
    String text = new String(sample, found.getDecodeAs());
    boolean foreign =
        FOREIGN_WORD.matcher(text).find()
            || (found.getConfidence() >= SURE && UNSPACED.matcher(text).find());
    // Tika is sure of Central European for much French, so no other Latin encoding is believed.
    if (!text.equals(western) && !foreign) {
      throw Refusal.unknownEncoding();
    }
    return found.getDecodeAs();
  }

  /** Only these say anything of the encoding, and the first may lie far into the file. */
  private static byte[] linesBeyondAscii(Path file) throws IOException {
    StringBuilder sample = new StringBuilder();
    try (InputStream in = Files.newInputStream(file)) {
      for (long left = Files.size(file); left > 0 && sample.length() < SAMPLE; left -= WINDOW) {
        new String(in.readNBytes(WINDOW), ISO_8859_1)
            .lines()
            .filter(line -> beyondAscii(line) > 0)
            .takeWhile(_ -> sample.length() < SAMPLE)
            .forEach(line -> sample.append(line).append('\n'));
      }
    }
    return sample.toString().getBytes(ISO_8859_1);
  }

  private static long beyondAscii(String text) {
    return text.chars().filter(letter -> letter > 127).count();
  }

  private static MojibusterEncodingDetector load() {
    try {
      return new MojibusterEncodingDetector();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

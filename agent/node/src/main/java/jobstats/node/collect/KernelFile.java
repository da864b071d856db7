package jobstats.node.collect;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jobstats.core.fault.Failure;

/**
 * Reads the kernel's small files into one buffer, hundreds of times a second. Any of them can
 * vanish, and a number that is not there is NaN.
 */
public final class KernelFile {
  private final byte[] bytes = new byte[1 << 14];
  private final ByteBuffer buffer = ByteBuffer.wrap(bytes);
  private final Map<File, FileChannel> held = new HashMap<>();
  private int length;

  /** The names in a directory; none if it is gone, or is not ours to read. */
  public static List<String> namesIn(File directory) {
    String[] names = directory.list();
    if (names == null && directory.isDirectory() && directory.canRead()) {
      // Jobs must not seem to have ended because no file descriptor was free.
      names = directory.list();
      if (names == null && directory.isDirectory()) {
        throw new Failure("cannot list " + directory + ". The limit on open files may be too low.");
      }
    }
    return names == null ? List.of() : Arrays.asList(names);
  }

  /** Reads the file, or takes it as empty. */
  public KernelFile load(File file) {
    FileChannel open = held.get(file);
    try {
      length = Math.max(0, open == null ? readOnce(file) : open.read(buffer.clear(), 0));
    } catch (IOException _) {
      length = 0;
    }
    return this;
  }

  /**
   * Opens the file anew and keeps it open, as opening costs several times as much as reading. With
   * {@code most} files open, it does nothing.
   */
  public void hold(File file, int most) {
    release(file);
    try {
      if (held.size() < most) {
        held.put(file, FileChannel.open(file.toPath()));
      }
    } catch (IOException _) {
      // It is looked for at each reading.
    }
  }

  public void release(File file) {
    FileChannel open = held.remove(file);
    try {
      if (open != null) {
        open.close();
      }
    } catch (IOException _) {
      // Nothing was written to it.
    }
  }

  public KernelFile load(File directory, String name) {
    return load(new File(directory, name));
  }

  public String text() {
    return new String(bytes, 0, length, UTF_8).strip();
  }

  /** The number that the file starts with. */
  public double number() {
    return numberAt(0);
  }

  /** The number on the line that starts with {@code key} and a space. */
  public double field(String key) {
    for (int line = 0; line < length; line = after('\n', line)) {
      if (has(key, line) && line + key.length() < length && bytes[line + key.length()] == ' ') {
        return numberAt(line + key.length() + 1);
      }
    }
    return Double.NaN;
  }

  /** The number after the first {@code key=}. */
  public double assigned(String key) {
    for (int word = 0; word < length; word = after(' ', word)) {
      if (has(key, word)) {
        return numberAt(after('=', word));
      }
    }
    return Double.NaN;
  }

  private int readOnce(File file) throws IOException {
    try (InputStream in = new FileInputStream(file)) {
      return in.read(bytes);
    }
  }

  private int after(char mark, int from) {
    int at = from;
    while (at < length && bytes[at] != mark) {
      at++;
    }
    return at + 1;
  }

  private boolean has(String text, int at) {
    for (int i = 0; i < text.length(); i++) {
      if (at + i >= length || bytes[at + i] != text.charAt(i)) {
        return false;
      }
    }
    return true;
  }

  private double numberAt(int from) {
    double number = 0;
    int at = from;
    for (; at < length && bytes[at] >= '0' && bytes[at] <= '9'; at++) {
      number = number * 10 + (bytes[at] - '0');
    }
    return at == from ? Double.NaN : number;
  }
}

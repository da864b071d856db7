package jobstats.core.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;

/** Standard output in UTF-8, which remembers why a write failed. */
public final class StandardOutput extends PrintStream {
  private final Descriptor descriptor;

  private static final class Descriptor extends FileOutputStream {
    private volatile String fault = "";

    Descriptor() {
      super(FileDescriptor.out);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      try {
        super.write(bytes, offset, length);
      } catch (IOException e) {
        fault = Failure.reason(e);
        throw e;
      }
    }
  }

  public StandardOutput(boolean flushesLines) {
    this(new Descriptor(), flushesLines);
  }

  private StandardOutput(Descriptor descriptor, boolean flushesLines) {
    super(new BufferedOutputStream(descriptor, 1 << 16), flushesLines, UTF_8);
    this.descriptor = descriptor;
  }

  /** Flushes, and returns whether all was written. Logs any fault but a closed pipe. */
  public static boolean arrived(PrintStream out, Log log) {
    if (!out.checkError()) {
      return true;
    }
    String fault = out instanceof StandardOutput own ? own.descriptor.fault : "the write failed";
    if (!fault.equalsIgnoreCase("Broken pipe")) {
      log.warn("cannot write to standard output: " + fault);
    }
    return false;
  }
}

package jobstats.core.process;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;

/** A program's output, which measures the time that its reader spends between reads. */
final class TimedOutput extends FilterInputStream {
  private long busyNanos;
  private long busySince = System.nanoTime();
  private boolean waiting;

  TimedOutput(InputStream output) {
    super(output);
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xff;
  }

  @Override
  public int read(byte[] bytes, int offset, int length) throws IOException {
    startWaiting();
    try {
      return super.read(bytes, offset, length);
    } finally {
      stopWaiting();
    }
  }

  synchronized long busyNanos() {
    return busyNanos + (waiting ? 0 : System.nanoTime() - busySince);
  }

  synchronized void startWaiting() {
    busyNanos = busyNanos();
    waiting = true;
  }

  private synchronized void stopWaiting() {
    busySince = System.nanoTime();
    waiting = false;
  }
}

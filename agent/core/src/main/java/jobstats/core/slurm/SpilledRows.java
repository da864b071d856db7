package jobstats.core.slurm;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import jobstats.core.file.SpillBuffer;
import org.jspecify.annotations.Nullable;

/** The rows of one call of sacct, in their order. One thread adds them all before any is read. */
final class SpilledRows {
  private static final int BLOCK_BYTES = 32 << 10;

  private final RowLayout layout;
  private final SpillBuffer store;
  private final List<Supplier<byte[]>> blocks = new ArrayList<>();
  private byte[] open = new byte[0];
  private int filled;

  SpilledRows(RowLayout layout, SpillBuffer store) {
    this.layout = layout;
    this.store = store;
  }

  void add(SacctRow row) {
    byte[] bytes = row.bytes();
    if (filled + bytes.length > open.length) {
      keepBlock();
      open = open.length < bytes.length ? new byte[Math.max(BLOCK_BYTES, bytes.length)] : open;
    }
    System.arraycopy(bytes, 0, open, filled, bytes.length);
    filled += bytes.length;
  }

  /** To be called after the last row. */
  void finish() {
    keepBlock();
    open = new byte[0];
  }

  /** Gives {@code sink} the rows of all calls as one call would, each job's before its steps. */
  static void merge(List<SpilledRows> calls, long now, Consumer<SacctRow> sink) {
    Queue<Cursor> cursors =
        new PriorityQueue<>((one, other) -> SacctRow.compareAsPrinted(one.row(), other.row()));
    for (SpilledRows call : calls) {
      Cursor cursor = call.new Cursor(now);
      if (cursor.advance()) {
        cursors.add(cursor);
      }
    }
    for (Cursor first; (first = cursors.poll()) != null; ) {
      Cursor second = cursors.peek();
      boolean more;
      do {
        sink.accept(first.row());
        more = first.advance();
      } while (more
          && (second == null
              || first.row().isStep()
              || SacctRow.compareAsPrinted(first.row(), second.row()) <= 0));
      if (more) {
        cursors.add(first);
      }
    }
  }

  private void keepBlock() {
    if (filled > 0) {
      blocks.add(store.keep(open, filled));
      filled = 0;
    }
  }

  private final class Cursor {
    private final long now;
    private final Iterator<Supplier<byte[]>> unread = blocks.iterator();
    private byte[] block = new byte[0];
    private int offset;
    private @Nullable SacctRow row;

    Cursor(long now) {
      this.now = now;
    }

    SacctRow row() {
      return Objects.requireNonNull(row);
    }

    /** Goes to the next row, if there is one. */
    boolean advance() {
      if (offset == block.length) {
        if (!unread.hasNext()) {
          return false;
        }
        block = unread.next().get();
        offset = 0;
      }
      int end = offset + layout.length(block, offset);
      row = new SacctRow(layout, Arrays.copyOfRange(block, offset, end), now);
      offset = end;
      return true;
    }
  }
}

package jobstats.core.store;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import jobstats.core.job.Row;
import jobstats.core.js1.Js1;

/** Stores each id's newest attempt in the external database, and may mirror it to Slurm's. */
record ExternalStore(ExternalTables tables, Optional<Store> mirror) implements Store {

  @Override
  public List<Row> lacking(List<Row> rows) {
    List<Row> bare = rows.stream().filter(row -> Js1.in(row.comment()).isEmpty()).toList();
    Set<Row> unmirrored = Set.copyOf(mirror.map(store -> store.lacking(bare)).orElse(List.of()));
    Iterator<Optional<Js1>> entries = stored(bare).iterator();
    List<Row> lacking = new ArrayList<>();
    for (Row row : bare) {
      Optional<Js1> entry = entries.next();
      // A crash between the two writes leaves the mirror behind.
      if ((entry.isEmpty() && row.newest())
          || (unmirrored.contains(row) && entry.map(Js1::fitsColumn).orElse(true))) {
        lacking.add(row);
      }
    }
    return lacking;
  }

  @Override
  public List<Optional<Js1>> stored(List<Row> rows) {
    tables.createIfAbsent();
    List<Optional<Js1>> entries = tables.read(rows);
    return IntStream.range(0, rows.size())
        .mapToObj(i -> Js1.in(rows.get(i).comment()).or(() -> entries.get(i)))
        .toList();
  }

  @Override
  public List<Outcome> write(List<Write> writes) {
    tables.createIfAbsent();
    Set<Write> losses = losses(writes);
    Iterator<Outcome> rest =
        writeAll(writes.stream().filter(write -> !losses.contains(write)).toList()).iterator();
    Outcome kept =
        new Outcome.Refused(
            "it has no data now, so the summary under its id in the external database is kept");
    return writes.stream().map(write -> losses.contains(write) ? kept : rest.next()).toList();
  }

  /** The writes that would put "no data" in place of what may be the job's only summary. */
  private Set<Write> losses(List<Write> writes) {
    List<Write> empty =
        writes.stream()
            .filter(write -> write.row().newest() && write.comment().equals(Js1.NONE))
            .toList();
    List<Optional<Js1>> entries = tables.writtenSinceStart(empty.stream().map(Write::row).toList());
    return IntStream.range(0, empty.size())
        .filter(i -> entries.get(i).filter(entry -> !entry.isMarker()).isPresent())
        .mapToObj(empty::get)
        .collect(Collectors.toSet());
  }

  private List<Outcome> writeAll(List<Write> writes) {
    List<Write> newest = writes.stream().filter(write -> write.row().newest()).toList();
    if (!newest.isEmpty()) {
      tables.write(newest);
    }
    Outcome superseded =
        new Outcome.Refused("the external database keeps only an id's newest attempt");
    List<Outcome> mirrored =
        mirror
            .map(store -> store.write(writes))
            .orElse(Collections.nCopies(writes.size(), superseded));
    return IntStream.range(0, writes.size())
        .mapToObj(
            i ->
                writes.get(i).row().newest() && !(mirrored.get(i) instanceof Outcome.RetryLater)
                    ? Outcome.STORED
                    : mirrored.get(i))
        .toList();
  }
}

package jobstats.insight.digest;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import jobstats.core.fault.Failure;
import jobstats.core.file.AtomicFile;
import jobstats.core.file.TextFile;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.json.JsonWriter;
import jobstats.insight.totals.Summand;
import jobstats.insight.totals.Totals;
import jobstats.insight.usage.UsagePeriod;

/** How far the digest has got, and who was told when, in one file for each cluster. */
final class DigestState {
  private static final int FORMAT = 1;
  private static final int MAX_BYTES = 32 << 20;

  private final Path file;
  private final int usualDays;
  private final SortedMap<String, Told> told = new TreeMap<>();
  private final SortedMap<String, Long> owed = new TreeMap<>();
  private Optional<Round> round = Optional.empty();

  /**
   * The mails for one period.
   *
   * @param from where the round before it ended
   * @param seen just after its last job started, up to which its clock is proven; else {@code from}
   * @param daysLate how long after its day it was made
   */
  record Round(long from, long until, long seen, long daysLate) {
    /** One of which no more is known. */
    static Round endedAt(long until) {
      return new Round(until, until, until, 0);
    }
  }

  /**
   * The last mail to somebody, with the waste that it spoke of, and how many there have been.
   *
   * @param time when its period of {@code days} ended
   * @param before the mail before it, which has none of its own
   */
  record Told(
      long time, long days, double coreHours, double gpuHours, long mails, Optional<Told> before) {
    private Told at(long other) {
      return new Told(other, days, coreHours, gpuHours, mails, Optional.empty());
    }
  }

  /** A file that cannot be read is a failure, as to go on would tell everybody again. */
  DigestState(Path file, int usualDays) {
    this.file = file;
    this.usualDays = usualDays;
    if (Files.notExists(file)) {
      return;
    }
    Json json = JsonReader.read(TextFile.readUtf8(file, MAX_BYTES), file.toString());
    if (!json.at("format").equals(Json.of(FORMAT))) {
      throw new Failure(
          file + " is not the digest's state of this release. Upgrade, or move it away.");
    }
    json.at("told").members().forEach((key, entry) -> told.put(key, told(entry)));
    json.at("owed").members().forEach((key, entry) -> owed.put(key, whole(entry, "from")));
    Json last = json.at("round");
    round =
        last == Json.Word.NULL
            ? roundOfLastMails()
            : Optional.of(
                new Round(
                    whole(last, "from"),
                    whole(last, "time"),
                    whole(last, "seen"),
                    whole(last, "days_late")));
  }

  Optional<Round> round() {
    return round;
  }

  /** The mails that are due and have not gone out, each with the start of its period. */
  Map<String, Long> owed() {
    return Collections.unmodifiableMap(owed);
  }

  Optional<Told> of(String key) {
    return Optional.ofNullable(told.get(key));
  }

  List<String> toldAfter(long time) {
    return told.entrySet().stream()
        .filter(entry -> entry.getValue().time() > time)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Notes the mails of {@code next} before any is sent, so that no fault loses one. */
  void begin(Round next, Map<String, Long> mails) {
    round = Optional.of(next);
    owed.clear();
    owed.putAll(mails);
    // Such a time is of a clock that was ahead.
    told.replaceAll((_, one) -> one.time() > next.until() ? one.at(next.from()) : one);
    write();
  }

  void record(String key, UsagePeriod period, Totals sums) {
    owed.remove(key);
    told.put(
        key,
        new Told(
            period.until(),
            DigestSchedule.daysOf(period),
            sums.get(Summand.WASTED_CORE_HOURS),
            sums.get(Summand.WASTED_GPU_HOURS),
            of(key).map(Told::mails).orElse(0L) + 1,
            of(key).map(one -> one.at(one.time()))));
    write();
  }

  /** The first release kept only each mail's time. Those of one period can be days apart. */
  private Optional<Round> roundOfLastMails() {
    long latest = told.values().stream().mapToLong(Told::time).max().orElse(0);
    long reach = usualDays * DigestSchedule.DAY - DigestSchedule.DAY / 2;
    return told.values().stream()
        .map(Told::time)
        .filter(time -> time > latest - reach)
        .min(Long::compare)
        .map(Round::endedAt);
  }

  private void write() {
    Fields mails = Json.object();
    told.forEach((key, one) -> mails.put(key, json(one)));
    Fields starts = Json.object();
    owed.forEach((key, from) -> starts.put(key, Json.object().put("from", from)));
    Fields all = Json.object().put("format", FORMAT).put("told", mails).put("owed", starts);
    round.ifPresent(
        last ->
            all.put(
                "round",
                Json.object()
                    .put("from", last.from())
                    .put("time", last.until())
                    .put("seen", last.seen())
                    .put("days_late", last.daysLate())));
    AtomicFile.replace(file, JsonWriter.compact(all.build()) + "\n");
  }

  private static Fields json(Told one) {
    Fields fields =
        Json.object()
            .put("time", one.time())
            .put("days", one.days())
            .put("core_hours", one.coreHours(), 3)
            .put("gpu_hours", one.gpuHours(), 3)
            .put("mails", one.mails());
    one.before().ifPresent(before -> fields.put("before", json(before)));
    return fields;
  }

  private Told told(Json entry) {
    return new Told(
        whole(entry, "time"),
        whole(entry, "days") > 0 ? whole(entry, "days") : usualDays,
        entry.at("core_hours").number().orElse(0),
        entry.at("gpu_hours").number().orElse(0),
        whole(entry, "mails"),
        Optional.of(entry.at("before")).filter(before -> before != Json.Word.NULL).map(this::told));
  }

  private static long whole(Json entry, String key) {
    return (long) entry.at(key).number().orElse(0);
  }
}

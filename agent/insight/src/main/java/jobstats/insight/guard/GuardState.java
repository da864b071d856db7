package jobstats.insight.guard;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Log;
import jobstats.core.file.AtomicFile;
import jobstats.core.file.TextFile;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.json.JsonWriter;

/**
 * What one pass leaves for the next, in one file for each cluster. To lose it cancels nothing
 * sooner.
 *
 * @param boot the kernel's id of the boot in which it was saved
 * @param steadyAtBoot the steady clock is this plus the uptime, in milliseconds
 */
record GuardState(
    String boot,
    long steadyAtBoot,
    AdminAlert alert,
    Map<String, Warning> warnings,
    List<OwedMail> owed) {
  private static final int FORMAT = 1;
  private static final int MAX_BYTES = 32 << 20;

  /** The steady clock goes on from where it was saved, so that a reboot takes no time on it. */
  static GuardState read(Path file, Log log) {
    String boot = TextFile.readUtf8(Path.of("/proc/sys/kernel/random/boot_id"), 1024).strip();
    GuardState blank = new GuardState(boot, 0, AdminAlert.NONE, Map.of(), List.of());
    if (Files.notExists(file)) {
      return blank;
    }
    try {
      Json json = JsonReader.read(TextFile.readUtf8(file, MAX_BYTES), file.toString());
      if (number(json, "format") != FORMAT) {
        throw new Failure(file + " is not the guard's state of this release");
      }
      Map<String, Warning> warnings = new HashMap<>();
      json.at("warnings")
          .members()
          .forEach((key, value) -> Warning.of(value).ifPresent(one -> warnings.put(key, one)));
      long steadyAtBoot =
          json.at("boot").text().equals(Optional.of(boot))
              ? number(json, "steady_at_boot")
              : number(json, "steady") - uptime();
      List<OwedMail> owed = json.at("owed_mails").elements().stream().map(OwedMail::of).toList();
      return new GuardState(boot, steadyAtBoot, alertOf(json), warnings, owed);
    } catch (Failure e) {
      log.warn(Failure.reason(e) + ". Going on as if nobody had been warned.");
      return blank;
    }
  }

  Moment now(InstantSource clock) {
    return new Moment(clock.millis(), steadyAtBoot + uptime());
  }

  GuardState with(GuardDecisions decisions) {
    return new GuardState(boot, steadyAtBoot, alert, decisions.warnings(), owed);
  }

  GuardState with(AdminAlert newer) {
    return new GuardState(boot, steadyAtBoot, newer, warnings, owed);
  }

  GuardState owing(List<OwedMail> mails) {
    return new GuardState(boot, steadyAtBoot, alert, warnings, List.copyOf(mails));
  }

  void write(Path file) {
    Fields entries = Json.object();
    warnings.forEach((key, warning) -> entries.put(key, warning.json()));
    Fields json =
        Json.object()
            .put("format", FORMAT)
            .put("boot", boot)
            .put("steady_at_boot", steadyAtBoot)
            .put("steady", steadyAtBoot + uptime())
            .put("withheld_at", alert.time())
            .put("withheld_users", Json.array(alert.users().stream().sorted().map(Json::of)))
            .put("warnings", entries)
            .put("owed_mails", Json.array(owed.stream().map(OwedMail::json)));
    AtomicFile.replace(file, JsonWriter.compact(json.build()) + "\n");
  }

  /** Earlier releases named no users, as they withheld everyone's cancellations or none. */
  private static AdminAlert alertOf(Json json) {
    long time = number(json, "withheld_at");
    Set<String> users =
        json.at("withheld_users").elements().stream()
            .flatMap(user -> user.text().stream())
            .collect(Collectors.toSet());
    return new AdminAlert(time, time > 0 && users.isEmpty() ? Set.of(Withheld.EVERYONE) : users);
  }

  private static long number(Json json, String key) {
    return (long) json.at(key).number().orElse(0);
  }

  private static long uptime() {
    String seconds = TextFile.readUtf8(Path.of("/proc/uptime"), 1024).split(" ", -1)[0];
    return Math.round(1000 * Double.parseDouble(seconds));
  }
}

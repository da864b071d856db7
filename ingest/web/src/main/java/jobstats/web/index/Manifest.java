package jobstats.web.index;

import java.time.YearMonth;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import jobstats.core.fault.Failure;
import jobstats.core.json.Fields;
import jobstats.core.json.Json;

/**
 * What the snapshot holds.
 *
 * @param format of the index that it was made from
 */
record Manifest(long format, Map<String, IndexCoverage> clusters, Map<YearMonth, Month> months) {
  static final Manifest EMPTY = new Manifest(Migrations.FORMAT, Map.of(), Map.of());

  /** The attempts that ended in a month of UTC, with a hash that changes when one of them does. */
  record Contents(long rows, long firstStart, String hash) {}

  record Month(String file, Contents contents) {}

  /** A failure if it is not one. */
  static Manifest read(Json json) {
    Map<String, IndexCoverage> clusters = new TreeMap<>();
    json.at("clusters")
        .members()
        .forEach((name, own) -> clusters.put(name, IndexCoverage.read(own)));
    Map<YearMonth, Month> months = new TreeMap<>();
    for (Json month : json.at("files").elements()) {
      String file = month.at("name").text().orElse("");
      months.put(
          MonthFiles.monthOf(file).orElseThrow(() -> new Failure("it names a foreign file")),
          new Month(
              file,
              new Contents(
                  IndexCoverage.whole(month, "rows"),
                  IndexCoverage.whole(month, "first_start"),
                  month.at("hash").text().orElse(""))));
    }
    return new Manifest(IndexCoverage.whole(json, "format"), clusters, months);
  }

  Json json() {
    Fields coverages = Json.object();
    clusters.forEach((name, coverage) -> coverages.put(name, coverage.json()));
    return Json.object()
        .put("format", format)
        .put("clusters", coverages.build())
        .put(
            "files",
            Json.objects(
                months.values(),
                month ->
                    Json.object()
                        .put("name", month.file())
                        .put("rows", month.contents().rows())
                        .put("first_start", month.contents().firstStart())
                        .put("hash", month.contents().hash())))
        .build();
  }

  List<String> files() {
    return months.values().stream().map(Month::file).toList();
  }
}

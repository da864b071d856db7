package jobstats.energy.ledger;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import jobstats.core.fault.Failure;
import jobstats.core.fault.Printable;
import jobstats.core.file.AtomicFile;
import jobstats.core.file.TextFile;
import jobstats.core.json.Json;
import jobstats.core.json.JsonReader;
import jobstats.core.json.JsonWriter;

/** A JSON array of objects, which is replaced whole or not at all. */
record LedgerFile(Path path) {
  static final String ADVICE = ".\nThe file was left as it is: mend it, or move it away.";
  private static final int MAX_BYTES = 64 << 20;

  /** Whoever deletes the last entry in an editor leaves a comma behind. */
  private static final JsonFactory JSON =
      new JsonFactoryBuilder()
          .streamReadConstraints(StreamReadConstraints.builder().maxNestingDepth(64).build())
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .build();

  /** The entries; none if the file is missing or blank. */
  List<LedgerEntry> read() {
    if (Files.notExists(path)) {
      return List.of();
    }
    String text = TextFile.read(path, MAX_BYTES);
    List<LedgerEntry> entries = new ArrayList<>();
    // Entry by entry, as a long ledger has more tokens than one JSON value may.
    try (JsonParser parser = JSON.createParser(text)) {
      if (parser.nextToken() == JsonToken.START_ARRAY) {
        while (parser.nextToken() == JsonToken.START_OBJECT) {
          int line = parser.currentTokenLocation().getLineNr();
          entries.add(new LedgerEntry(path, line, JsonReader.value(parser)));
        }
      }
      if (!text.isBlank()
          && (parser.currentToken() != JsonToken.END_ARRAY || parser.nextToken() != null)) {
        throw new Failure(
            path
                + ":"
                + parser.currentLocation().getLineNr()
                + ": the file must be one JSON array of objects"
                + ADVICE);
      }
      return entries;
    } catch (JsonProcessingException e) {
      String line = e.getLocation() == null ? "" : ":" + e.getLocation().getLineNr();
      String reason =
          e.getOriginalMessage().split(" \\((start|for)|: (expected|was|enable|maybe)", -1)[0];
      throw new Failure(
          path + line + ": damaged JSON: " + Printable.excerpt(reason, 120) + ADVICE, e);
    } catch (IOException e) {
      throw Failure.of("cannot read " + path, e);
    }
  }

  /** Replaces the file, or the one that it links to. The caller holds the ledger's lock. */
  void write(List<Json> entries) {
    String text =
        entries.isEmpty()
            ? "[]\n"
            : entries.stream()
                .map(JsonWriter::compact)
                .collect(Collectors.joining(",\n  ", "[\n  ", "\n]\n"));
    if (text.length() > MAX_BYTES) {
      throw new Failure(
          path
              + " would grow past "
              + (MAX_BYTES >> 20)
              + " MiB. Move it away to start a new one, and limit --past with --since.");
    }
    AtomicFile.replace(path, text);
  }
}

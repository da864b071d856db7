package jobstats.backfill;

import jobstats.backfill.command.IngestCommand;
import jobstats.service.program.Program;

/** The entry of {@code jobstats-ingest}. */
public final class Main {
  private Main() {}

  public static void main(String[] words) {
    Program.launch(new IngestCommand(), words);
  }
}

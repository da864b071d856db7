package jobstats.insight.notes;

import java.util.List;
import java.util.Optional;
import jobstats.insight.diagnosis.Severity;

/**
 * Advice on one job. Its texts can hold the user's own, unescaped.
 *
 * @param rule the name of the rule that gave it
 * @param paste lines for the job's script
 */
public record Note(
    String rule, Severity severity, String message, List<String> paste, Optional<String> link) {}

/** {@code jobstats-web}: the job explorer, the JSON API and the energy bundles. */
@NullMarked
package jobstats.web;

import org.jspecify.annotations.NullMarked;

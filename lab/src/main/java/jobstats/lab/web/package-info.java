/** Runs jobstats-web in the lab, and visits it. */
@NullMarked
package jobstats.lab.web;

import org.jspecify.annotations.NullMarked;

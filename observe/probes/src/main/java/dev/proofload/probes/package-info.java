/**
 * The built-in probes, which monitor processes, hosts, JVMs and other targets.
 *
 * <p>API: {@code Probes}. The other classes are internal.
 */
package dev.proofload.probes;

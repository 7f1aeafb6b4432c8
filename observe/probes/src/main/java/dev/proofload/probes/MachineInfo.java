package dev.proofload.probes;

import dev.proofload.text.Numbers;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import oshi.hardware.HardwareAbstractionLayer;

/** Describes the machine that the generator runs on. */
public final class MachineInfo {
  private MachineInfo() {}

  /** Its system ({@code linux}, {@code macos}, {@code windows}) and its architecture. */
  public static List<String> names() {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT);
    return List.of(
        system.startsWith("mac") ? "macos" : system.replaceFirst(" .*", ""),
        System.getProperty("os.arch").toLowerCase(Locale.ROOT));
  }

  /** The details that a report shows, by heading. */
  public static Map<String, String> details() {
    HardwareAbstractionLayer hardware = ProcessGauges.SYSTEM.getHardware();
    Map<String, String> details = new LinkedHashMap<>();
    details.put("System", ProcessGauges.SYSTEM.getOperatingSystem().toString());
    details.put("Architecture", System.getProperty("os.arch"));
    details.put("Processor", hardware.getProcessor().getProcessorIdentifier().getName().strip());
    details.put("Processors", Integer.toString(Runtime.getRuntime().availableProcessors()));
    details.put("Memory", Numbers.format(hardware.getMemory().getTotal() / 1e6) + " MB");
    details.put("Java", Runtime.version().toString());
    return details;
  }
}

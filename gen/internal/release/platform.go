package release

import (
	"debug/elf"
	"debug/macho"
	"debug/pe"
	"fmt"
	"os"
)

// checkPlatform refuses a binary that would not run on the archive's platform. It reads the executable's header, since
// older Go toolchains do not record their target. Architectures that Pulumi does not run on are not told apart.
func checkPlatform(path, goos, goarch string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	var system, arch string
	if e, err := elf.NewFile(f); err == nil {
		system = "linux"
		arch = map[elf.Machine]string{
			elf.EM_X86_64: "amd64", elf.EM_AARCH64: "arm64", elf.EM_386: "386", elf.EM_ARM: "arm",
		}[e.Machine]
		if goos != "darwin" && goos != "windows" {
			system = goos // The BSDs use this format too.
		}
	} else if m, err := macho.NewFile(f); err == nil {
		system = "darwin"
		arch = map[macho.Cpu]string{macho.CpuAmd64: "amd64", macho.CpuArm64: "arm64"}[m.Cpu]
	} else if _, err := macho.NewFatFile(f); err == nil {
		system = "darwin"
	} else if p, err := pe.NewFile(f); err == nil && p.OptionalHeader != nil {
		system = "windows"
		arch = map[uint16]string{
			pe.IMAGE_FILE_MACHINE_AMD64: "amd64", pe.IMAGE_FILE_MACHINE_ARM64: "arm64", pe.IMAGE_FILE_MACHINE_I386: "386",
		}[p.Machine]
	} else {
		return fmt.Errorf("%s is not an executable: if it is an archive, unpack it and name the binary", path)
	}
	if system != goos || arch != "" && arch != goarch {
		return fmt.Errorf("%s is built for %s/%s, but the archive is for %s/%s: give the matching binary, or change --os and --arch",
			path, system, arch, goos, goarch)
	}
	return nil
}

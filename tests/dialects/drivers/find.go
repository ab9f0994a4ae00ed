package main

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"
)

func main() {
	var group byte
	var regex *regexp.Regexp
	input, _ := io.ReadAll(os.Stdin)
	for _, line := range strings.Split(strings.TrimSuffix(string(input), "\n"), "\n") {
		if line[0] != ' ' {
			var err error
			group = line[0] - '0'
			if regex, err = regexp.Compile(line[1:]); err != nil {
				fmt.Fprintln(os.Stderr, err)
				regex = regexp.MustCompile(`\b\B`)
			}
			continue
		}
		for _, found := range regex.FindAllStringSubmatch(line[1:], -1) {
			fmt.Print(found[group], "\x01")
		}
		fmt.Println()
	}
}

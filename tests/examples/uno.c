/* A simulated Uno: `uno FIRMWARE.elf`, with the UART on standard input and output.
 *
 * Standard error gets "led 0" or "led 1" at each change of pin 13. When the input ends and the
 * sketch has had time to deal with it, it gets "ram N": the most RAM that was ever in use.
 */

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include <simavr/avr_ioport.h>
#include <simavr/avr_uart.h>
#include <simavr/sim_avr.h>
#include <simavr/sim_elf.h>

enum {
    HERTZ = 16000000,
    CYCLES_A_BYTE = HERTZ / 800, /* a little slower than 9600 baud */
    LAST_BYTE_TIMES = 100,
    RAM_START = 0x100,
    PAINT = 0xA5,
};

static int wire;

static void on_byte(avr_irq_t *irq, uint32_t value, void *unused) {
    uint8_t byte = value;
    if (write(wire, &byte, 1) != 1) fputs("unheard\n", stderr);
}

static void on_led(avr_irq_t *irq, uint32_t value, void *unused) {
    static uint32_t lit;
    if (value != lit) fprintf(stderr, "led %u\n", lit = value);
}

static int run_for(avr_t *avr, avr_cycle_count_t cycles) {
    for (avr_cycle_count_t end = avr->cycle + cycles; avr->cycle < end;) {
        int state = avr_run(avr);
        if (state == cpu_Done || state == cpu_Crashed) return 0;
    }
    return 1;
}

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

/* All but the longest stretch that still has its paint, which lies between heap and stack. */
static int ram_used(const avr_t *avr) {
    int longest = 0, stretch = 0;
    for (int address = RAM_START; address <= avr->ramend; address++) {
        stretch = avr->data[address] == PAINT ? stretch + 1 : 0;
        if (stretch > longest) longest = stretch;
    }
    return avr->ramend + 1 - RAM_START - longest;
}

int main(int argc, char **argv) {
    /* simavr chatters on standard output. */
    wire = dup(STDOUT_FILENO);
    if (!freopen("/dev/null", "w", stdout)) return 2;
    signal(SIGPIPE, SIG_IGN);

    static elf_firmware_t firmware;
    avr_t *avr = avr_make_mcu_by_name("atmega328p");
    if (argc != 2 || !avr || elf_read_firmware(argv[1], &firmware) != 0) return 2;
    avr_init(avr);
    firmware.frequency = HERTZ;
    avr_load_firmware(avr, &firmware);
    memset(avr->data + RAM_START, PAINT, avr->ramend + 1 - RAM_START);

    uint32_t no_flags = 0;
    avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS('0'), &no_flags);
    avr_irq_t *uart = avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ('0'), 0);
    avr_irq_register_notify(uart + UART_IRQ_OUTPUT, on_byte, NULL);
    avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_IOPORT_GETIRQ('B'), 5), on_led, NULL);

    for (;;) {
        double due = seconds() + (double)CYCLES_A_BYTE / HERTZ;
        if (!run_for(avr, CYCLES_A_BYTE)) return 1;
        double ahead = due - seconds();
        if (ahead > 0) usleep(ahead * 1e6);

        struct pollfd input = {.fd = STDIN_FILENO, .events = POLLIN};
        uint8_t byte;
        if (poll(&input, 1, 0) != 1) continue;
        if (read(STDIN_FILENO, &byte, 1) != 1) break;
        avr_raise_irq(uart + UART_IRQ_INPUT, byte);
    }
    if (!run_for(avr, LAST_BYTE_TIMES * CYCLES_A_BYTE)) return 1;
    fprintf(stderr, "ram %d\n", ram_used(avr));
    return 0;
}

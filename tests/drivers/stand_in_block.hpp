// Runs one block of the stand-in's threads, last first. Each goes as far as the next barrier before another starts.
#pragma once

#include <ucontext.h>

#include <array>
#include <deque>

#include "stand_in.hpp"

namespace stand_in {

struct Block {
    struct Thread {
        ucontext_t context;
        std::array<char, 1 << 17> stack;
    };

    ThreadFunction function = nullptr;
    unsigned number = 0;
    unsigned size = 0;
    void** arguments = nullptr;
    std::deque<Thread> threads;
    ucontext_t scheduler{};
    unsigned running = 0;
    bool is_waiting = false;

    static Block& current() {
        thread_local Block block;
        return block;
    }

    static void barrier() {
        Block& block = current();
        block.is_waiting = true;
        swapcontext(&block.threads[block.running].context, &block.scheduler);
    }

    static void run_thread() {
        const Block& block = current();
        block.function(block.number, block.size, block.running, block.arguments, barrier);
    }

    void prepare(Thread& thread) {
        getcontext(&thread.context);
        thread.context.uc_stack = {.ss_sp = thread.stack.data(), .ss_size = thread.stack.size()};
        thread.context.uc_link = &scheduler;
        makecontext(&thread.context, run_thread, 0);
    }

    /// Whether the thread stopped at a barrier.
    bool resume(unsigned thread, bool is_first_turn) {
        if (is_first_turn) prepare(threads[thread]);
        running = thread;
        is_waiting = false;
        swapcontext(&scheduler, &threads[thread].context);
        return is_waiting;
    }
};

inline void run_block(ThreadFunction function, unsigned number, unsigned size, void** arguments) {
    Block& block = Block::current();
    block.function = function;
    block.number = number;
    block.size = size;
    block.arguments = arguments;
    if (block.threads.size() < size) block.threads.resize(size);
    bool waits = block.resume(size - 1, true);
    if (!waits) {  // with no barrier, the others need no stacks of their own
        for (unsigned thread = size - 1; thread-- > 0;) function(number, size, thread, arguments, std::abort);
        return;
    }
    for (bool is_first_turn = true;; is_first_turn = false) {
        for (unsigned thread = size - 1; thread-- > 0;) {
            if (block.resume(thread, is_first_turn) != waits) std::abort();  // a card would hang
        }
        if (!waits) return;
        waits = block.resume(size - 1, false);
    }
}

}  // namespace stand_in

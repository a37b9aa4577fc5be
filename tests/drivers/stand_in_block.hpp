// Runs one block of the stand-in's threads, last first. Each goes as far as it can before another starts.
#pragma once

#include <ucontext.h>

#include <algorithm>
#include <array>
#include <deque>

#include "stand_in.hpp"

namespace stand_in {

class Block {
public:
    static void run(const Kernel& kernel, unsigned number, unsigned size, void** arguments) {
        if (kernel.waits) return current().run_together(kernel, number, size, arguments);
        for (unsigned thread = size; thread-- > 0;) kernel.run_thread(number, size, thread, arguments, nullptr);
    }

private:
    static constexpr unsigned warp = 32;

    struct Thread {
        enum class State { Ready, Waiting, Done } state;
        unsigned mask;
        unsigned long long given;
        unsigned long long taken;
        unsigned source;
        ucontext_t context;
        std::array<char, 1 << 17> stack;
    };

    static Block& current() {
        thread_local Block block;
        return block;
    }

    static unsigned long long wait(unsigned mask, unsigned long long bits, unsigned source) {
        Thread& thread = current().threads_[current().running_];
        thread.state = Thread::State::Waiting;
        thread.mask = mask;
        thread.given = bits;
        thread.source = source;
        swapcontext(&thread.context, &current().scheduler_);
        return thread.taken;
    }

    static void run_thread() {
        Block& block = current();
        block.kernel_->run_thread(block.number_, block.size_, block.running_, block.arguments_, wait);
        block.threads_[block.running_].state = Thread::State::Done;
    }

    void prepare(Thread& thread) {
        thread.state = Thread::State::Ready;
        getcontext(&thread.context);
        thread.context.uc_stack = {.ss_sp = thread.stack.data(), .ss_size = thread.stack.size()};
        thread.context.uc_link = &scheduler_;
        makecontext(&thread.context, run_thread, 0);
    }

    /// Lets go all the threads that this one waits with, if they have come. A mask must name the thread itself.
    void release(unsigned waiter) {
        const unsigned mask = threads_[waiter].mask;
        const unsigned first = mask == 0 ? 0 : waiter / warp * warp;
        const unsigned end = mask == 0 ? size_ : first + warp;
        const auto is_member = [&](unsigned thread) {
            return mask == 0 || (thread - first < warp && (mask >> (thread - first) & 1U) != 0);
        };
        if (!is_member(waiter)) std::abort();
        for (unsigned t = first; t < end; ++t) {
            if (is_member(t) && (t >= size_ || threads_[t].state != Thread::State::Waiting || threads_[t].mask != mask))
                return;
        }
        for (unsigned t = first; t < end; ++t) {
            if (!is_member(t)) continue;
            if (!is_member(threads_[t].source)) std::abort();
            threads_[t].taken = threads_[threads_[t].source].given;
            threads_[t].state = Thread::State::Ready;
        }
    }

    void run_together(const Kernel& kernel, unsigned number, unsigned size, void** arguments) {
        kernel_ = &kernel;
        number_ = number;
        size_ = size;
        arguments_ = arguments;
        if (threads_.size() < size) threads_.resize(size);
        for (unsigned thread = 0; thread < size; ++thread) prepare(threads_[thread]);
        for (bool has_moved = true; has_moved;) {
            has_moved = false;
            for (running_ = size; running_-- > 0;) {
                if (threads_[running_].state != Thread::State::Ready) continue;
                has_moved = true;
                swapcontext(&scheduler_, &threads_[running_].context);
            }
            for (unsigned thread = 0; thread < size; ++thread) {
                if (threads_[thread].state == Thread::State::Waiting) release(thread);
            }
        }
        const auto is_done = [](const Thread& thread) { return thread.state == Thread::State::Done; };
        if (!std::all_of(threads_.begin(), threads_.begin() + size, is_done)) std::abort();  // a card would hang
    }

    const Kernel* kernel_ = nullptr;
    unsigned number_ = 0;
    unsigned size_ = 0;
    void** arguments_ = nullptr;
    std::deque<Thread> threads_;
    ucontext_t scheduler_{};
    unsigned running_ = 0;
};

}  // namespace stand_in

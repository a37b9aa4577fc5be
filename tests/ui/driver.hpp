// Works the window as a user does: by clicks, keys and drops.
#pragma once

#include <QTest>

#include "app/devices/all_devices.hpp"
#include "ui/plots/dataset_plot.hpp"
#include "ui/window/main_window.hpp"
#include "ui/workspace/qt_text.hpp"

namespace concord::test {

class Driver {
public:
    Driver() {
        window.show();
        focus_window();
    }

    template <typename Widget>
    Widget* find(const QString& name) const {
        auto* found = window.findChild<Widget*>(name);
        if (found == nullptr) qFatal("the window has no %s", qPrintable(name));
        return found;
    }

    void settle() {
        QCoreApplication::processEvents();
        QVERIFY(QTest::qWaitFor([this] { return !window.workspace().is_busy(); }, 120'000));
    }

    void drop(const std::filesystem::path& file) {
        QMimeData dragged;
        dragged.setUrls({QUrl::fromLocalFile(ui::from_path(file))});
        QDragEnterEvent enter({300, 300}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
        QDropEvent release({300, 300}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
        QApplication::sendEvent(&window, &enter);
        QApplication::sendEvent(&window, &release);
        settle();
    }

    /// Replaces a field's text, without Enter.
    void type(const QString& name, const QString& text) const {
        auto* field = find<QWidget>(name);
        field->setFocus();
        QTest::keyClick(field, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClick(field, Qt::Key_Delete);
        QTest::keyClicks(field, text);
        if (QWidget* popup = QApplication::activePopupWidget()) popup->hide();
    }

    void enter(const QString& name, const QString& text) {
        type(name, text);
        press(find<QWidget>(name), Qt::Key_Return);
    }

    void press(QWidget* widget, Qt::Key key, Qt::KeyboardModifiers modifiers = {}) {
        QTest::keyClick(widget, key, modifiers);
        settle();
    }

    void click(const QString& name) {
        QTest::mouseClick(find<QWidget>(name), Qt::LeftButton, {}, {6, find<QWidget>(name)->height() / 2});
        settle();
    }

    void click_item(const QString& list, int row) {
        auto* view = find<QListWidget>(list);
        QTest::mouseClick(view->viewport(), Qt::LeftButton, {}, view->visualItemRect(view->item(row)).center());
        settle();
    }

    /// Does not wait for the work that the button starts.
    void click_tool(const QString& action) const {
        QTest::mouseClick(window.findChild<QToolBar*>()->widgetForAction(find<QAction>(action)), Qt::LeftButton);
    }

    /// As from its menu. Does not wait either.
    void trigger(const QString& action) const {
        QVERIFY2(find<QAction>(action)->isEnabled(), qPrintable(action));
        find<QAction>(action)->trigger();
    }

    /// Runs `cause`, and gives each dialog that it opens to the next of `answers`.
    void with_dialogs(const std::function<void()>& cause, std::vector<std::function<void(QWidget*)>> answers) {
        QTimer timer;
        QObject::connect(&timer, &QTimer::timeout, [&] {
            QWidget* dialog = QApplication::activeModalWidget();
            if (dialog == nullptr) return;
            if (answers.empty()) qFatal("a dialog was not expected, or did not close");
            const auto answer = answers.front();
            answers.erase(answers.begin());
            answer(dialog);
        });
        timer.start(20);
        cause();
        timer.stop();
        QVERIFY(answers.empty());
        focus_window();
        settle();
    }

    static std::function<void(QWidget*)> choosing(const std::filesystem::path& file) {
        return [file](QWidget* dialog) {
            auto* name = dialog->findChild<QLineEdit*>("fileNameEdit");
            name->setText(ui::from_path(file));
            QTest::keyClick(name, Qt::Key_Return);
        };
    }

    QString text(const QString& name) const { return find<QWidget>(name)->property("text").toString(); }
    double number(const QString& name) const { return text(name).toDouble(); }
    QString first_message() const { return find<QListWidget>("messages")->item(0)->text(); }

    /// The plotted values of the graph with this name in the legend.
    QVector<double> plotted(const QString& name) const {
        QVector<double> values;
        for (int g = 0; g < window.plot().graphCount(); ++g) {
            if (window.plot().graph(g)->name() != name) continue;
            for (const QCPGraphData& point : *window.plot().graph(g)->data()) values.append(point.value);
        }
        return values;
    }

    ui::MainWindow window{app::all_devices(CONCORD_CLI)};

private:
    void focus_window() {
        window.activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(&window));
    }
};

}  // namespace concord::test
